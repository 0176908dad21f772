// The sources whose words come straight from Philox. Only sources.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

static_assert(kMinBatch % kLanes == 0 && kMaxBatch % (kPhiloxSteps * kLanes) == 0);

// A block holds `kWords` of a sample's coordinates. Those that are not yet asked for wait here.
template <u32 kWords>
class BlockSource : public CoordinateSource {
 public:
  void start_batch(u64 first, int /*size*/) final {
    first_ = first;
    forget();
  }

  const u32* words(u32 dimension, const Lanes& lanes) override {
    if (dimension < waiting_from_ || dimension >= waiting_to_) {
      fill(dimension / kWords, lanes, blocks_);
      waiting_to_ = (dimension / kWords + 1) * kWords;
    }
    waiting_from_ = dimension + 1;
    return blocks_[dimension % kWords];
  }

  void follow(std::span<const LaneSwap> swaps) final {
    for (u32 j = waiting_from_; j < waiting_to_; ++j) swap_lanes(blocks_[j % kWords], swaps);
  }

  void forget() final { waiting_to_ = 0; }

 protected:
  using Blocks = u32[kWords][kMaxBatch];

  u64 first() const { return first_; }

 private:
  virtual void fill(u32 column, const Lanes& lanes, Blocks& blocks) = 0;

  u64 first_ = 0;
  u32 waiting_from_ = 0;
  u32 waiting_to_ = 0;
  alignas(64) Blocks blocks_;
};

class PhiloxSource final : public BlockSource<2> {
 public:
  explicit PhiloxSource(u64 seed) : seed_(seed) {}

 private:
  void fill(u32 column, const Lanes& lanes, Blocks& blocks) override {
    const auto store = [&blocks](int at, Words x, Words y) HWY_ATTR {
      hn::Store(x, WordTag(), blocks[0] + at);
      hn::Store(y, WordTag(), blocks[1] + at);
    };
    if (lanes.in_order) {
      int at = 0;
      visit_philox(seed_, column, first(), lanes.count / kLanes, [&](Words x, Words y) HWY_ATTR {
        store(at, x, y);
        at += kLanes;
      });
      return;
    }

    // Two samples share a block, but no longer lie side by side. So each takes its half of one.
    const u64 row = first() / kPhiloxRowSamples;
    const Words start = splat(first() % kPhiloxRowSamples);
    const u32* samples = lanes.samples;
    visit_blocks(
        seed_, std::span(samples, lanes.count),
        [=](Words sample) HWY_ATTR {
          return PhiloxWords{splat(column), hn::ShiftRight<1>(hn::Add(start, sample)), splat(high_word(row)),
                             splat(low_word(row))};
        },
        [=](int at, const PhiloxWords& block) HWY_ATTR {
          const auto odd = hn::TestBit(hn::Load(WordTag(), samples + at), splat(1));
          store(at, hn::IfThenElse(odd, block.c, block.a), hn::IfThenElse(odd, block.d, block.b));
        });
  }

  u64 seed_;
};

// Gives each sample a whole block, from the counter that counter_of(samples) makes.
template <class CounterOf>
HWY_INLINE void fill_blocks(u64 seed, const Lanes& lanes, u32 (&blocks)[4][kMaxBatch], CounterOf counter_of) {
  visit_blocks(seed, std::span(lanes.samples, lanes.count), counter_of,
               [&blocks](int at, const PhiloxWords& block) HWY_ATTR {
                 for (u32 k = 0; const Words word : {block.a, block.b, block.c, block.d}) {
                   hn::Store(word, WordTag(), blocks[k++] + at);
                 }
               });
}

class CurandSource final : public BlockSource<kCurandBlockWords> {
 public:
  explicit CurandSource(u64 seed) : seed_(seed) {}

 private:
  void fill(u32 column, const Lanes& lanes, Blocks& blocks) override {
    fill_blocks(seed_, lanes, blocks, [column, start = first()](Words sample) HWY_ATTR {
      return PhiloxWords{splat(column), splat(0), hn::Add(splat(low_word(start)), sample),
                         splat(high_word(start))};
    });
  }

  u64 seed_;
};

// A quasi-random source derives from this, and leaves it the dimensions past its own.
class PaddingSource : public BlockSource<kPaddingBlockWords> {
 public:
  PaddingSource(u64 seed, u64 replicate) : seed_(seed), replicate_(replicate) {}

 protected:
  u64 seed() const { return seed_; }
  u64 replicate() const { return replicate_; }

 private:
  void fill(u32 column, const Lanes& lanes, Blocks& blocks) final {
    fill_blocks(seed_, lanes, blocks, [column, start = first(), row = replicate_](Words sample) HWY_ATTR {
      return PhiloxWords{hn::Add(splat(low_word(start)), sample), splat(kFirstPaddingLane + column),
                         splat(high_word(row)), splat(low_word(row))};
    });
  }

  u64 seed_;
  u64 replicate_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
