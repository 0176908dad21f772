# A year's claims, and the capital that covers 199 years in 200.
# The true values are 100, 38.729833, 222.501558 and 242.432357.
param frequency = 20

claims = poisson(frequency)
paid = 0
loss = 0
while paid < claims limit 200 {
  loss += gamma_dist(0.5, 10)
  paid += 1
}
out expected = loss
report spread = sd(loss)
report capital = quantile(loss, 0.995)
report tail = shortfall(loss, 0.995)
