#include "tool/tree/parts.h"

#include <algorithm>
#include <set>

#include "core/cxx/directives.h"
#include "core/cxx/proto.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "core/list.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"
#include "tool/tree/registrations.h"
#include "tool/tree/tests.h"

namespace infercheck::tree {
namespace {

/// A quick test that spares most sources from being parsed.
bool may_register(const std::string& file, std::string_view bytes) {
  return is_named_like_a_part(file) || mentions_registration(bytes) || mentions(bytes, "INFER_FUNC_REG") ||
         mentions(bytes, "InferShapeContext") || mentions(bytes, "InferDataTypeContext");
}

/// Adds what the census found to what the text says.
void add_registered(std::vector<Part>& parts, const std::vector<Part>& registered, std::string_view text) {
  for (Part part : registered) {
    const auto known =
        std::ranges::find_if(parts, [&](const Part& it) { return it.op == part.op && it.kind == part.kind; });
    if (known != parts.end()) {
      known->has_dtype_function |= part.has_dtype_function;
      known->follows_shape |= part.follows_shape;
      continue;
    }
    const std::size_t place = find_identifier(text, part.op);
    part.line = place == kNowhere ? 1 : line_at(text, place);
    parts.push_back(std::move(part));
  }
}

}  // namespace

bool is_named_like_a_part(std::string_view file) {
  const std::string_view name = name_of(file);
  return mentions(name, "infer") || mentions(name, "proto") || mentions(name, "_def.") ||
         mentions(name, "regist");
}

bool is_model(std::string_view text) {
  constexpr std::string_view kHeader = "reference/family.h";
  return mentions(text, kHeader) && mentions(blank_comments(text), kHeader);
}

bool mentions_registration(std::string_view code) {
  for (std::size_t at = 0; mentions(code.substr(at), "IMPL_OP");) {
    at = code.find("IMPL_OP", at) + 1;
    if (!code.substr(at - 1).starts_with("IMPL_OP_OPTILING")) return true;
  }
  return std::ranges::any_of(
      std::initializer_list{"OP_ADD", "OpImplRegister", "SetInfer", ".InferShape", ".InferDataType"},
      [&](const char* name) { return mentions(code, name); });
}

std::vector<const std::string*> PartFinder::includes_of(const std::string& file, std::string_view bytes) {
  std::vector<const std::string*> headers;
  for (const Include& include : find_includes(bytes)) {
    if (!mentions(include.spelling, ".") || may_be_toolkit_spelling(include.spelling)) continue;
    const std::string& header = places_.get(std::string(parent_of(file)) + '\0' + include.spelling, [&] {
      const auto has_it = [&](const std::string& folder) { return is_file(folder + "/" + include.spelling); };
      const bool is_not_the_trees =
          std::ranges::any_of(system::host_include_dirs(), has_it) || has_it("/usr/include");
      return is_not_the_trees && !has_it(std::string(parent_of(file)))
                 ? ""
                 : index_.find_header(include.spelling, file, Reach::shared);
    });
    if (!header.empty()) headers.push_back(&header);
  }
  return headers;
}

std::vector<std::string_view> PartFinder::registering_headers(const std::string& file,
                                                              std::string_view bytes) {
  bool registers = false;
  std::set<std::string> seen;
  for (std::vector<const std::string*> open = includes_of(file, bytes); !open.empty();) {
    const std::string& path = *open.back();
    open.pop_back();
    if (!seen.insert(path).second) continue;
    const Header& header = headers_.get(path, [&] {
      try {
        const std::string text = system::read_bytes(path);
        return Header{includes_of(path, text), mentions_registration(text)};
      } catch (const Error&) {
        return Header();
      }
    });
    append(open, header.includes);
    registers |= header.registers;
  }
  std::vector<std::string_view> code;
  for (const std::string& path : registers ? seen : std::set<std::string>())
    code.push_back(code_.get(path, [&] { return blank_comments_and_literals(system::read_bytes(path)); }));
  return code;
}

std::vector<Part> PartFinder::source_parts(const std::string& file, std::string_view text,
                                           const std::vector<std::string_view>& headers, bool may_run) {
  const std::string code = blank_comments_and_literals(text);
  if (mentions(text, "gtest") && has_tests(code)) return {};
  std::vector<Part> parts = read_registrations(file, code);
  if (!may_run) return parts;
  const Doubt doubt = find_doubt(file, code, headers);
  if (!doubt.hidden && !doubt.is_open) {
    if (mentions(code, "Context")) append(parts, find_unused_functions(file, code));
    return parts;
  }
  if (const auto registered = census_ ? census_(file) : std::nullopt) {
    add_registered(parts, *registered, blank_comments(text));
  } else if (doubt.hidden && parts.empty()) {
    // Its build will say what is wrong.
    parts.push_back(*doubt.hidden);
  }
  return parts;
}

std::vector<Part> PartFinder::find(const std::string& file, std::string bytes, bool is_searched) {
  const std::string_view from_root =
      std::string_view(file).substr(std::min(index_.root().size(), file.size()));
  const bool is_host_code = is_source(file) && !mentions(from_root, "/op_kernel") &&
                            !mentions(from_root, "/op_api/") &&
                            (is_searched || !is_in_tests(file, index_.root()));
  // Following their includes would have one operator's check list the whole tree.
  const bool has_other_purpose =
      mentions(bytes, "int main(") || (mentions(name_of(file), "tiling") && !mentions(bytes, "Infer"));
  const std::vector<std::string_view> headers =
      is_host_code && !has_other_purpose ? registering_headers(file, bytes) : std::vector<std::string_view>();
  const bool declares = mentions(bytes, "REG_OP");
  const bool registers = is_source(file) && (!headers.empty() || may_register(file, bytes));
  if (!declares && !registers) return {};
  const std::string text = system::decode_text(std::move(bytes));
  std::vector<Part> parts;
  if (registers) parts = source_parts(file, text, headers, is_host_code);
  if (!declares) return parts;
  for (ProtoText& proto : find_protos(text)) {
    parts.push_back({Part::Kind::proto, std::move(proto.op), file, proto.line, false, std::move(proto.text)});
  }
  return parts;
}

}  // namespace infercheck::tree
