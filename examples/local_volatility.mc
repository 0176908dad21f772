# A call under a volatility that depends on the date and the price: 11.0294.
const steps = 32
param spot = 100

dates = [0, 0.5, 1]
prices = [60, 80, 100, 120, 160]
surface = [[0.42, 0.30, 0.20, 0.17, 0.19], [0.38, 0.28, 0.21, 0.18, 0.19], [0.35, 0.27, 0.22, 0.19, 0.19]]

def growth(volatility, dt) = lognormal((0.05 - volatility^2 / 2) * dt, volatility * sqrt(dt))

price = spot
for day in 1:steps {
  price *= growth(interp2((day - 1) / steps, price, dates, prices, surface), 1 / steps)
}
out call = exp(-0.05) * max(price - 100, 0)
