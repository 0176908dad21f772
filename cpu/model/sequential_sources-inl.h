// The sources whose words come in sequence. Only sources.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A word for each sample of a batch. The rest is room to write a vector past the end, and keeps the same
// place in two rows from looking alike to the processor, which compares only the low 12 bits of addresses at
// first.
using WordRow = u32[kMaxBatch + kMinBatch];

// From the order of the samples to that of the lanes.
HWY_INLINE const u32* in_lanes(const u32* by_sample, const Lanes& lanes, u32* room) {
  if (lanes.in_order) return by_sample;
  const hn::RebindToSigned<WordTag> integers;
  for (int i = 0, count = lanes.count; i < count; i += kLanes) {
    const auto samples = hn::BitCast(integers, hn::Load(WordTag(), lanes.samples + i));
    hn::Store(hn::GatherIndex(WordTag(), by_sample, samples), WordTag(), room + i);
  }
  return room;
}

template <class Cursor>
using CursorWords = std::array<Words, sizeof(Cursor) / sizeof(Words)>;

template <class Cursor>
HWY_INLINE void put_cursor(const Cursor& cursor, WordRow* rows, u32 at) {
  CursorWords<Cursor> words;
  hwy::CopyBytes<sizeof cursor>(&cursor, &words);
  HWY_UNROLL(8)
  for (std::size_t k = 0; k < words.size(); ++k) hn::Store(words[k], WordTag(), rows[k] + at);
}

template <class Cursor>
HWY_INLINE Cursor get_cursor(const WordRow* rows, u32 at) {
  CursorWords<Cursor> words;
  HWY_UNROLL(8)
  for (std::size_t k = 0; k < words.size(); ++k) words[k] = hn::Load(WordTag(), rows[k] + at);
  Cursor cursor;
  hwy::CopyBytes<sizeof cursor>(&words, &cursor);
  return cursor;
}

// Each sample of a batch has a generator of its own, whose words `Starts` writes into rows. A Cursor steps a
// group of them, and has the words in the same order. Once few samples are at work, a group moves on only
// when one of its own needs a word. A Starts that can skip ahead has a `jump`.
template <class Starts, class Cursor>
class SequentialSource final : public CoordinateSource {
 public:
  SequentialSource(u64 seed, u32 dimensions) : starts_(seed, dimensions) {}

  void start_batch(u64 first, int size) override {
    starts_.write(first, size, generators_);
    groups_ = size / kLanes;
    std::fill_n(taken_, groups_, 0);
  }

  const u32* words(u32 dimension, const Lanes& lanes) override {
    if (lanes.in_order || static_cast<u32>(lanes.count) > groups_) {
      const u32 groups = lanes.in_order ? lanes.count / kLanes : groups_;
      for (u32 group = 0; group < groups; ++group) reach(dimension, group);
    } else {
      for (int i = 0; i < lanes.count; ++i) reach(dimension, lanes.samples[i] / kLanes);
    }
    return in_lanes(latest_[dimension % kAhead], lanes, chosen_);
  }

 private:
  static constexpr u32 kAhead = 4;  // Words at a time, since storing a generator takes longer than a step.
  static constexpr u32 kStepsOfAJump = 16 * kLanes;  // Jumps are not in SIMD.

  HWY_INLINE void reach(u32 dimension, u32 group) {
    if (taken_[group] > dimension) return;
    const u32 at = group * kLanes;
    const u32 first = dimension / kAhead * kAhead;
    u32 unused = first - std::exchange(taken_[group], first + kAhead);
    if constexpr (requires { &Starts::jump; }) {
      if (unused >= kStepsOfAJump) Starts::jump(generators_, at, std::exchange(unused, 0));
    }
    auto cursor = get_cursor<Cursor>(generators_, at);
    for (; unused > 0; --unused) cursor.next();
    HWY_UNROLL(4)
    for (u32* row : latest_) hn::Store(cursor.next(), WordTag(), row + at);
    put_cursor(cursor, generators_, at);
  }

  Starts starts_;
  u32 groups_ = 0;
  u32 taken_[kMaxBatch / kLanes];  // How many words each group has given or passed.
  alignas(64) WordRow generators_[sizeof(Cursor) / sizeof(Words)];
  alignas(64) WordRow latest_[kAhead];  // By sample.
  alignas(64) WordRow chosen_;          // By lane.
};

class Mrg31k3pStarts {
 public:
  Mrg31k3pStarts(u64 seed, u32 dimensions)
      : stream_(mrg_stream(seed)), dimensions_(dimensions), one_sample_(mrg_jump_of(dimensions)) {}

  void write(u64 first, int count, WordRow* rows) {
    if (first != next_sample_) generator_ = mrg_skip_samples(stream_, first, dimensions_);
    next_sample_ = first + count;
    for (int i = 0; i < count; ++i)
      put(std::exchange(generator_, mrg_jump(generator_, &one_sample_)), rows, i);
  }

  // Moves on the group of generators from `first`.
  static void jump(WordRow* rows, u32 first, u32 steps) {
    for (u32 i = first; i < first + kLanes; ++i) {
      State state;
      for (std::size_t k = 0; k < state.size(); ++k) state[k] = rows[k][i];
      put(mrg_skip(std::bit_cast<Mrg>(state), steps, mrg_jumps()), rows, i);
    }
  }

 private:
  using State = std::array<u32, sizeof(Mrg) / sizeof(u32)>;

  static HWY_INLINE void put(const Mrg& generator, WordRow* rows, u32 at) {
    for (std::size_t k = 0; const u32 word : std::bit_cast<State>(generator)) rows[k++][at] = word;
  }

  Mrg stream_;
  u32 dimensions_;
  MrgJump one_sample_;
  u64 next_sample_ = ~u64{0};
  Mrg generator_{};
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
