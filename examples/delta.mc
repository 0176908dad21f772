# A European call's delta, by bumping the spot both ways: 0.636809.
# Both prices use the same draw, so nearly all of their noise cancels in the difference.
param spot = 100
param strike = 100
param rate = 0.05
param volatility = 0.2
param bump = 0.5

growth = lognormal(rate - volatility^2/2, volatility)
up = max((spot + bump) * growth - strike, 0)
down = max((spot - bump) * growth - strike, 0)
out delta = exp(-rate) * (up - down) / (2 * bump)
