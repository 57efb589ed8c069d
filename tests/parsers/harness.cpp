// A libFuzzer target for infercheck's own parsers. An input's first line names a parser, and the rest is what
// that reads. It may refuse with an Error; what it accepts must come back unchanged from being printed.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "../core/sample_signatures.h"
#include "core/codec.h"
#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/escape.h"
#include "core/text/print.h"
#include "tool/compile/literals.h"
#include "tool/compile/tiling.h"
#include "tool/config/config.h"
#include "tool/gate/baseline.h"
#include "tool/gate/file_list.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/tables/case_row.h"
#include "tool/tables/case_table.h"

namespace infercheck {
namespace {

void require(bool holds, const char* claim, std::string_view text) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n%s\n", claim, escape_controls(text).c_str());
  std::abort();
}

/// `reprint` parses and prints. Texts are compared, because NaN equals nothing.
template <typename Reprint>
void require_round_trip(const std::string& printed, Reprint reprint) {
  try {
    require(reprint(printed) == printed, "parsing undoes printing", printed);
  } catch (const Error& error) {
    require(false, error.what(), printed);
  }
}

std::string print(const Signature& signature, const ParsedCase& parsed) {
  return to_text(signature, parsed.call) + (parsed.expectation ? " -> " + to_text(*parsed.expectation) : "");
}

void check_case(const Signature& signature, const ParsedCase& parsed) {
  const std::string text = print(signature, parsed);
  require(escape_controls(text) == text, "a case prints as one line of UTF-8", text);
  require_round_trip(text,
                     [&](const std::string& it) { return print(signature, parse_case(it, signature)); });

  static std::array<std::uint8_t, 1 << 20> bytes;
  const std::size_t size = encode(parsed.call, bytes);
  ParsedCase decoded{{}, parsed.expectation};
  require(size == 0 ||
              (decode({bytes.data(), size}, signature, decoded.call) && print(signature, decoded) == text),
          "decoding undoes encoding", text);
}

auto signatures() { return std::array{&ports_signature(), &dynamic_signature(), &crowded_signature()}; }

void read_lines(const std::vector<CaseLine>& lines) {
  for (const CaseLine& line : lines) {
    for (const Signature* signature : signatures()) {
      try {
        check_case(*signature, parse_stored(line, *signature));
      } catch (const TextError& error) {
        const std::string message = locate(line, error);
        require(escape_controls(message) == message, "a message is one line of UTF-8", message);
      }
    }
  }
}

void read_cases(const std::string& text) { read_lines(split_case_file("file", text)); }

void read_table(const std::string& text) {
  read_lines(sample_rows(read_case_table("file", system::decode_text(text)).rows, 4));
}

void read_bytes(const std::string& text) {
  const std::vector<std::uint8_t> bytes(text.begin(), text.end());
  for (const Signature* signature : signatures()) {
    Case c;
    if (!decode(bytes, *signature, c)) continue;
    to_text(*signature, c);
    std::vector<std::uint8_t> again(bytes.size());
    require(encode(c, again) == bytes.size() && again == bytes, "encoding undoes decoding", text);
  }
}

void read_protos(const std::string& text) {
  for (const ProtoText& proto : find_protos(text)) {
    const Signature signature = parse_proto(proto.text);
    to_text(signature);
    for (const AttributeSpec& spec : signature.attributes) {
      if (!spec.default_value) continue;
      require_round_trip(to_text(*spec.default_value, spec.type), [&](const std::string& it) {
        return to_text(parse_attribute(it, spec.type), spec.type);
      });
    }
  }
}

void read_source(const std::string& text) {
  const auto lines = [](std::string_view code) { return line_at(code, code.size()); };
  const std::string code = blank_comments(text);
  const std::string mask = blank_comments_and_literals(text);
  require(code.size() == text.size() && mask.size() == text.size() && lines(mask) == lines(text),
          "blanking keeps offsets and lines", text);
  require(lines(MacroExpander({}).expand(code)) == lines(text), "expansion keeps lines", text);
  const std::string shortened = compile::without_tiling_bodies(text);
  require(shortened.empty() || lines(shortened) == lines(text), "removing tiling keeps lines", text);
  find_includes(code);
  compile::find_literals(text);
  compile::documented_words(text, "Op");
}

void read_baseline(const std::string& text) {
  const auto reprint = [](const std::string& it) { return gate::to_text(gate::parse_baseline("file", it)); };
  require_round_trip(reprint(system::decode_text(text)), reprint);
}

void read_report(const std::string& text) {
  const auto reprint = [](const std::string& it) { return protocol::to_json(protocol::parse_run(it)); };
  require_round_trip(reprint(text), reprint);
}

struct Parser {
  std::string_view first_line;
  void (*read)(const std::string&);
};

constexpr auto kParsers = std::to_array<Parser>({
    {"cases\n", read_cases},
    {"table\n", read_table},
    {"bytes\n", read_bytes},
    {"protos\n", read_protos},
    {"source\n", read_source},
    {"baseline\n", read_baseline},
    {"report\n", read_report},
    {"config\n", [](const std::string& text) { config::parse_config("file", system::decode_text(text)); }},
    {"files\n",
     [](const std::string& text) {
       gate::parse_file_list("list", text, [](const std::string&) { return false; });
     }},
});

}  // namespace
}  // namespace infercheck

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  for (const auto& [first_line, read] : infercheck::kParsers) {
    if (input.starts_with(first_line)) read(std::string(input.substr(first_line.size())));
  }
  return 0;
} catch (const infercheck::Error&) {
  return 0;
}
