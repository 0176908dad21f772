// What the changes of variables share. Each writes its code a coordinate at a time, where the program draws
// it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/adapt/method.h"
#include "model/ir/builder.h"

namespace mcpi::model {

// Where the program has just moved on to a coordinate.
struct Site {
  Value index;    // The coordinate's, in the unchanged program.
  Value running;  // Where this is 0 the sample has left its loop, and nothing that is carried may change.
  bool is_normal = false;
};

// A coordinate as a normal score, or as the probabilities on its two sides.
struct Changed {
  std::optional<Value> score;
  Value below;
  Value above;
};

class Change {
 public:
  virtual ~Change() = default;

  // Nothing, if the coordinate stays as it is.
  virtual std::optional<Changed> at(const Site& site) = 0;

  // What loops must carry.
  virtual std::vector<Value*> state() = 0;

  // After the last coordinate: the old density over the new.
  virtual Value log_weight() = 0;
  virtual Value weight() = 0;
};

// These may draw coordinates of their own, so they are made before any of the program's code is written. If
// `seen` is a table, the map's coordinates are stored in it.
std::unique_ptr<Change> make_stretch(Builder& builder, const learn::Stretch& stretch, int seen);
std::unique_ptr<Change> make_shift(Builder& builder, const learn::Mixture& mixture, int seen);
std::unique_ptr<Change> make_rotation(Builder& builder, const learn::Rotation& rotation,
                                      std::unique_ptr<Change> leading);

// Numbers that a pilot learned. Nothing is folded with them.
class LearnedTable {
 public:
  LearnedTable(Builder& builder, std::span<const double> numbers)
      : builder_(builder), table_(builder.add_known_table(builder.workspace().made_from(numbers, false))) {}

  Value at(Value index, int offset = 0) const {
    return builder_.load(table_, builder_.add(index, constant(offset)));
  }

 private:
  Builder& builder_;
  int table_;
};

template <class Function>
std::vector<double> each_of(std::span<const double> numbers, Function function) {
  std::vector<double> all(numbers.size());
  std::ranges::transform(numbers, all.begin(), function);
  return all;
}

}  // namespace mcpi::model
