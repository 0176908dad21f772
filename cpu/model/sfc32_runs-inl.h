// The sources for sfc32, whose runs are made side by side and then turned into the order of their samples.
// Only sources.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

using Square = std::array<Words, kLanes>;

HWY_INLINE void transpose([[maybe_unused]] Square& square) {
#if HWY_TARGET != HWY_SCALAR
  HWY_UNROLL(4)
  for (u32 width = 1; width < kLanes; width *= 2) {
    const Square before = square;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kLanes / 2; ++i) {
      square[i] = hn::ConcatEven(WordTag(), before[2 * i + 1], before[2 * i]);
      square[kLanes / 2 + i] = hn::ConcatOdd(WordTag(), before[2 * i + 1], before[2 * i]);
    }
  }
#endif
}

// Gives a few words for each sample: its coordinates if it has at most kMostWords, and otherwise its
// generator.
class Sfc32Runs {
 public:
  static constexpr u32 kMostWords = 16;

  Sfc32Runs(u64 seed, u32 dimensions)
      : seed_(seed),
        dimensions_(std::max(dimensions, 1U)),
        run_samples_(sfc32_run_samples(dimensions_)),
        fields_(dimensions_ <= kMostWords ? dimensions_ : 4),
        run_room_(divide_up(run_samples_, kLanes) * kLanes) {}

  // Writes word k of sample `first + i` to rows[k][i].
  void write(u64 first, int count, WordRow* rows) {
    if (run_samples_ == 1) {
      write_keys(first, count, rows);
      return;
    }
    u64 run = first / run_samples_;
    u32 skipped = first % run_samples_;
    for (u32 at = 0; at < static_cast<u32>(count); ++run, skipped = 0) {
      if (run / kLanes != made_) make(run / kLanes);
      const u32 taken = std::min(run_samples_ - skipped, count - at);
      for (u32 k = 0; k < fields_; ++k) {
        const u32* from = field(k, run % kLanes) + skipped;
        for (u32 i = 0; i < taken; i += kLanes)
          hn::StoreU(hn::LoadU(WordTag(), from + i), WordTag(), rows[k] + at + i);
      }
      at += taken;
    }
  }

 private:
  u32* field(u32 k, u64 lane) { return turned_ + (k * u64{kLanes} + lane) * run_room_; }

  // Calls visit(at, cursor) with the generators of the runs from `first`, which is a multiple of their count.
  template <class Visit>
  HWY_INLINE void visit_keys(u64 first, u32 count, Visit visit) const {
    visit_blocks(
        seed_, std::span(kCounting).first(count),
        [first](Words run) HWY_ATTR {
          return PhiloxWords{splat(0), splat(kSfc32KeyLane), splat(high_word(first)),
                             hn::Add(splat(low_word(first)), run)};
        },
        [&](int at, const PhiloxWords& key)
            HWY_ATTR { visit(at, Sfc32Walk::Cursor{key.a, key.b, key.c, splat(0)}); });
  }

  void write_keys(u64 first, int count, WordRow* rows) const {
    visit_keys(first, count,
               [rows](int at, const Sfc32Walk::Cursor& cursor) HWY_ATTR { put_cursor(cursor, rows, at); });
  }

  void make(u64 group) {
    made_ = group;
    Sfc32Walk::Cursor cursor = {};
    visit_keys(group * kLanes, kLanes, [&](int at, const Sfc32Walk::Cursor& start) HWY_ATTR {
      if (at == 0) cursor = start;
    });
    const u32 dimensions = dimensions_;
    Square squares[kMostWords];  // By field and sample.
    for (u32 start = 0; start < run_samples_; start += kLanes) {
      for (u32 i = 0; i < kLanes; ++i) {
        if (dimensions <= kMostWords) {
          for (u32 j = 0; j < dimensions; ++j) squares[j][i] = cursor.next();
          continue;
        }
        for (u32 k = 0; const Words word : {cursor.a, cursor.b, cursor.c, cursor.counter})
          squares[k++][i] = word;
        for (u32 j = start + i + 1 < run_samples_ ? dimensions : 0; j > 0; --j) cursor.next();
      }
      for (u32 k = 0; k < fields_; ++k) {
        Square square = squares[k];
        transpose(square);
        u32* const to = field(k, 0) + start;
        const u64 room = run_room_;
        HWY_UNROLL(16)
        for (u32 lane = 0; lane < kLanes; ++lane) hn::Store(square[lane], WordTag(), to + lane * room);
      }
    }
  }

  alignas(64) static constexpr std::array<u32, kMaxBatch> kCounting = [] {
    std::array<u32, kMaxBatch> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();

  // By field, run and sample, and a vector to read past the end.
  alignas(64) u32 turned_[(sfc32_run_samples(1) + kMostWords * kLanes + 1) * kLanes];

  u64 seed_;
  u32 dimensions_;
  u32 run_samples_;
  u32 fields_;
  u64 run_room_;        // Its samples, in whole vectors.
  u64 made_ = ~u64{0};  // The group of kLanes runs that is in turned_.
};

// For at most Sfc32Runs::kMostWords dimensions.
class ShortSfc32Source final : public CoordinateSource {
 public:
  ShortSfc32Source(u64 seed, u32 dimensions) : runs_(seed, dimensions) {}

  void start_batch(u64 first, int size) override { runs_.write(first, size, words_); }

  const u32* words(u32 dimension, const Lanes& lanes) override {
    return in_lanes(words_[dimension], lanes, chosen_);
  }

 private:
  Sfc32Runs runs_;
  alignas(64) WordRow words_[Sfc32Runs::kMostWords];
  alignas(64) WordRow chosen_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
