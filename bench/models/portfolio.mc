# A day's loss on five holdings with heavy tails.
param scale = [[144e-6, -9.6e-6, 10.8e-6, 84e-6, 72e-6],
               [-9.6e-6, 16e-6, 7.2e-6, -8e-6, 4e-6],
               [10.8e-6, 7.2e-6, 81e-6, 36e-6, 9e-6],
               [84e-6, -8e-6, 36e-6, 400e-6, 40e-6],
               [72e-6, 4e-6, 9e-6, 40e-6, 100e-6]]
param holding = [400, 300, 100, -50, 250]
param freedom = 4

returns = cholesky(scale) @ normal(zeros(len(holding)), 1) * sqrt(freedom / chi_square(freedom))
loss = -holding @ returns
report value_at_risk = quantile(loss, [0.95, 0.99])
report tail = shortfall(loss, 0.975)
