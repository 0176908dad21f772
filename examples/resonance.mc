# A resonance a thousandth as wide as its range, on a falling background, and its spectrum.
# The true total is 1.36046243, of which bin 94 holds 0.80116656.
over mass = 50:250
over cosine = -1:1

rate = (1 + cosine^2) * 3 / 8 * (0.1 / pi / ((mass - 125)^2 + 0.01) + exp(-mass / 50) / 50)
out total = rate
report spectrum = histogram(mass, 250, 50, 250, rate)
