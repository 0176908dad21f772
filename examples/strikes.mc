# The call of asian.mc at 20 strikes, all from the same paths. price[100] is about 5.83685.
# No path reaches the last strike, so that result has a warning and never meets a relative tolerance.
param rate = 0.05
param volatility = 0.2

dt = 1/64
log_return = 0
total = 0
for day in 1:64 {
  log_return += (rate - volatility^2/2) * dt + volatility * sqrt(dt) * normal(0, 1)
  total += 100 * exp(log_return)
}

strikes = [55, 60, 65, 70, 75, 80, 85, 90, 95, 100, 105, 110, 115, 120, 125, 130, 135, 140, 145, 1000]
for k in 1:len(strikes) {
  out price[strikes[k]] = exp(-rate) * max(total/64 - strikes[k], 0)
}
