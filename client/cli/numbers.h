// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>

namespace mcpi::cli {

// The value, down to the second significant digit of its bound: 3.14155 for a bound of 0.00010.
std::string format_value(double value, double bound);

// Two significant digits: 0.00010, 1.0e-07.
std::string format_bound(double bound);

std::string format_count(std::uint64_t count);  // 1,000,000
std::string format_scaled(double amount);       // 1.25 G
std::string format_time(double seconds);        // 1.25 ms, 3.50 h

}  // namespace mcpi::cli
