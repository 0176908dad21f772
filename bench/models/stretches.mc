# The call in asian.mc, with a volatility for each of 30 stretches of its path. Each moves all later dates.
param volatility = [
  0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2,
  0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2
]

dt = 1/64
log_return = 0
total = 0
for day in 1:64 {
  today = volatility[ceil(day * 30 / 64)]
  log_return += (0.05 - today^2/2) * dt + today * sqrt(dt) * normal(0, 1)
  total += 100 * exp(log_return)
}
out price = exp(-0.05) * max(total/64 - 100, 0)
