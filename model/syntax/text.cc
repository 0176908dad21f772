#include "model/syntax/text.h"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>

#include "core/error.h"
#include "model/limits.h"

namespace mcpi::model {
namespace {

namespace utf = boost::locale::utf;

constexpr std::size_t kShownCharacters = 100;

// Takes one character off the front. A byte that starts none counts as one, and gives utf::illegal.
utf::code_point take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, next + text.size());
  const bool valid = code != utf::illegal && code != utf::incomplete;
  text.remove_prefix(valid ? next - text.data() : 1);
  return valid ? code : utf::illegal;
}

// Control characters, and marks that break a line or turn its direction.
bool upsets_terminals(utf::code_point code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

// Edits between two names, where swapping neighbours is one edit and case is ignored.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> edits((a.size() + 1) * width);
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      const std::size_t at = i * width + j;
      edits[at] = i + j;
      if (i == 0 || j == 0) continue;
      edits[at] =
          std::min({edits[at - 1] + 1, edits[at - width] + 1, edits[at - width - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        edits[at] = std::min(edits[at], edits[at - 2 * width - 2] + 1);
      }
    }
  }
  return edits.back();
}

}  // namespace

struct Text::Line {
  std::string title;
  std::string_view text;
  std::size_t column = 0;  // In characters, from 0.
};

Text::Text(const std::vector<std::string>& variables, std::string_view model) {
  if (model.starts_with("\xff\xfe") || model.starts_with("\xfe\xff")) {
    mcpi::refuse("the model is saved as UTF-16; save it as UTF-8");
  }
  if (model.starts_with("\xef\xbb\xbf")) model.remove_prefix(3);

  const auto append = [this](std::string_view part) {
    if (all_.size() + part.size() > kMaxTextBytes) {
      mcpi::refuse("the model is longer than the limit of {} bytes; send long tables as data", kMaxTextBytes);
    }
    const int begin = static_cast<int>(all_.size());
    parts_.push_back({begin, begin + static_cast<int>(part.size())});
    all_.append(part).push_back('\n');
  };
  for (const std::string& variable : variables) append(variable);
  append(model);
}

Text::Line Text::line_at(int where) const {
  const auto part = std::ranges::find_if(parts_, [&](Part each) { return where <= each.end; });
  int begin = part->begin;
  int number = 1;
  for (int at = begin; at < where; ++at) {
    if (all_[at] != '\n' && all_[at] != '\r') continue;
    begin = at + 1;
    if (all_[at] == '\n' || all_[at + 1] != '\n') ++number;
  }
  const bool in_model = part + 1 == parts_.end();
  return {in_model ? fmt::format("line {}", number) : fmt::format("variable {}", part - parts_.begin() + 1),
          all().substr(begin, all_.find_first_of("\r\n", where) - begin),
          count_characters(all().substr(begin, where - begin))};
}

std::string Text::place(int where) const {
  const Line line = line_at(where);
  return fmt::format("{}, column {}", line.title, line.column + 1);
}

void Text::throw_at(int where, const std::string& message) const {
  Line line = line_at(where);
  std::string_view cut;
  if (line.column > kShownCharacters * 3 / 4) {
    for (; line.column > kShownCharacters / 2; --line.column) take_character(line.text);
    cut = "...";
  }
  mcpi::refuse("{}: {}\n  {}{}\n  {}^", place(where), message, cut, printable(line.text),
               std::string(cut.size() + line.column, ' '));
}

std::string_view first_character(std::string_view text) {
  std::string_view rest = text;
  take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t count = 0; count < kShownCharacters && !text.empty(); ++count) {
    const std::string_view bytes = first_character(text);
    const utf::code_point code = take_character(text);
    if (code == utf::illegal || upsets_terminals(code)) {
      shown += code == '\t' ? ' ' : '?';
    } else {
      shown += bytes;
    }
  }
  return text.empty() ? shown : shown + "...";
}

std::string suggest(std::string_view name, const std::vector<std::string_view>& names) {
  if (name.size() > kMaxNameLength) return "";
  // Any two short names are close, so those must match but for case.
  std::size_t too_far = std::min<std::size_t>(name.size() / 3, 2) + 1;
  std::string_view best;
  for (const std::string_view other : names) {
    if (std::max(name.size(), other.size()) - std::min(name.size(), other.size()) >= too_far) continue;
    const std::size_t distance = edit_distance(name, other);
    if (distance < too_far) {
      too_far = distance;
      best = other;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

}  // namespace mcpi::model
