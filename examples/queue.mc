# The mean wait of the first 2,000 customers at one server, by Lindley's recursion: 3.95.
# A customer takes two draws, so there are 4,000 dimensions: more than Sobol's sequence has.
const customers = 2000
param arrival_rate = 0.8
param service_rate = 1

wait = 0
total = 0
for customer in 1:customers {
  total += wait
  wait = max(wait + exponential(service_rate) - exponential(arrival_rate), 0)
}
out mean_wait = total / customers
