# A one-year call on the average of five correlated assets. About 9.308.
param strike = 100
param rate = 0.05

volatility = [0.2, 0.25, 0.3, 0.15, 0.35]
correlation = [[1.0, 0.5, 0.3, 0.2, 0.1],
               [0.5, 1.0, 0.4, 0.3, 0.2],
               [0.3, 0.4, 1.0, 0.5, 0.3],
               [0.2, 0.3, 0.5, 1.0, 0.4],
               [0.1, 0.2, 0.3, 0.4, 1.0]]
factor = cholesky(correlation)
const n = len(volatility)

z = zeros(n)
total = 0
for i in 1:n {
  z[i] = normal(0, 1)
  shock = sum(j in 1:i, factor[i, j] * z[j])
  total += 100 * exp(rate - volatility[i]^2/2 + volatility[i] * shock)
}
out price = exp(-rate) * max(total/n - strike, 0)
