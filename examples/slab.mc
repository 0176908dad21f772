# Neutrons enter a slab head on, and scatter evenly until they leave or are absorbed.
# Lengths are in mean free paths. A share of 0.214568 goes through, and 0.395824 comes back.
param thickness = 3
param scattering = 0.9

depth = exponential(1)
absorbed = 0
while 0 < depth and depth < thickness limit 1000 {
  if bernoulli(1 - scattering) {
    absorbed = 1
    break
  }
  depth += uniform(-1, 1) * exponential(1)
}
out through = not absorbed and depth >= thickness
out back = not absorbed and depth <= 0
