// How far a param is moved, to take differences in it.
#pragma once

namespace mcpi::learn {

struct Step {
  double near = 0;  // For a first difference.
  double wide = 0;  // For a second, which is noisier.
  int side = 0;     // 1 or -1 if the param may move only up, or only down.

  double size(bool is_wide) const { return is_wide ? wide : near; }
};

}  // namespace mcpi::learn
