#include "engine/state/fingerprint.h"

#include <map>
#include <span>

#include "engine/state/bytes.h"
#include "model/syntax/lexer.h"

namespace mcpi {
namespace {

// Any run of separators counts as one, and none counts at either end.
void write_tokens(const std::vector<model::Token>& tokens, ByteWriter& out) {
  using Kind = model::Token::Kind;
  bool separated = true;
  for (const model::Token& token : tokens) {
    const bool separates = token.kind == Kind::kSeparator || token.kind == Kind::kEnd;
    if (!separates || !separated) out.text(separates ? ";" : token.text);
    separated = separates;
  }
}

}  // namespace

Fingerprint::Fingerprint(const model::Model& model) : listing(model::listing(model.program)) {
  ByteWriter out;
  for (const double value : model.values) out.real(value);
  values = out.bytes();
}

u64 Fingerprint::checksum() const {
  ByteWriter out;
  out.append(values);
  out.word(mcpi::checksum(listing));
  return mcpi::checksum(out.bytes());
}

u64 source_checksum(const model::Source& source, const model::Text& text, bool distribution) {
  ByteWriter out;
  for (const model::Text::Part part : text.parts()) write_tokens(model::tokenize(text, part), out);

  std::map<std::string_view, std::span<const double>> inputs;
  for (const model::Setting& setting : source.settings) inputs[setting.name] = {&setting.value, 1};
  for (const model::Data& data : source.data) inputs[data.name] = data.values;
  for (const auto& [name, values] : inputs) {
    out.text(name);
    out.word(values.size());
    for (const double value : values) out.real(value);
  }

  std::map<std::string_view, u64> widths;
  for (const model::Data& data : source.data) {
    if (data.columns != 0) widths[data.name] = data.columns;
  }
  for (const auto& [name, columns] : widths) {
    out.text(name);
    out.word(columns);
  }
  if (distribution) out.text("--distribution");
  return checksum(out.bytes());
}

}  // namespace mcpi
