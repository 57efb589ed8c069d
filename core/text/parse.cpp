#include "core/text/parse.h"

#include <string>
#include <vector>

#include "core/presets.h"
#include "core/text/escape.h"
#include "core/text/read_value.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

template <typename Item>
void add_names(std::vector<std::string>& names, const std::vector<Item>& items) {
  for (const Item& item : items) names.push_back(item.name);
}

std::string_view read_operator_name(Scanner& in) {
  const std::string_view name = in.word();
  if (name.empty()) in.fail_expecting("an operator's name");
  return name;
}

/// Where a name is declared among the inputs, or among the attributes.
struct Match {
  /// The first declaration that the case has not given yet.
  std::optional<std::size_t> free;
  bool declared = false;
};

/// Reads from the `(` to the `)` of a case.
class ArgumentReader {
 public:
  ArgumentReader(Scanner& in, const Signature& signature, Case& call)
      : in_(in),
        signature_(signature),
        call_(call),
        given_(signature.inputs.size() + signature.attributes.size()) {}

  void read() {
    call_.inputs.resize_for_overwrite(signature_.inputs.size());
    call_.attributes.resize_for_overwrite(signature_.attributes.size());
    call_.outputs.resize_for_overwrite(signature_.outputs.size());
    in_.expect('(', "'('");
    std::size_t end = in_.position();
    in_.items_until(')', [&] {
      read_argument();
      end = in_.position();
    });
    complete(end);
  }

 private:
  std::size_t first_attribute() const { return signature_.inputs.size(); }

  template <typename Item>
  Match find(const std::vector<Item>& items, std::size_t offset, std::string_view name) const {
    Match match;
    for (std::size_t index = 0; index < items.size() && !match.free; ++index) {
      if (items[index].name != name) continue;
      match.declared = true;
      if (!given_[offset + index]) match.free = index;
    }
    return match;
  }

  /// An OpDef may name a port with any string, which then needs quotes.
  std::string_view read_name() {
    if (in_.at_quote()) return quoted_name_ = in_.string("a name");
    if (at_tensor(in_) || !is_name_character(in_.peek()))
      in_.fail_expecting("NAME=VALUE" + first_input_hint());
    return in_.word();
  }

  std::string first_input_hint() const {
    return signature_.inputs.empty()
               ? ""
               : " (as in " + escape_controls(signature_.inputs[0].name) + "=float16[2,3])";
  }

  void read_argument() {
    const std::size_t start = in_.position();
    const std::string_view name = read_name();
    if (name == "out" && in_.accept('.')) return read_preset(start);
    const Match input = find(signature_.inputs, 0, name);
    const Match attribute = find(signature_.attributes, first_attribute(), name);
    if (!input.declared && !attribute.declared) fail_unknown(start, name);
    in_.expect('=', "'='");
    const bool is_input = input.declared && (!attribute.declared || means_input(input, attribute));
    if (!(is_input ? input : attribute).free) in_.fail_at(start, cite(name) + " is given twice");
    if (is_input) return read_input(*input.free);
    read_attribute_value(*attribute.free);
  }

  /// For a name that both have. The value's form decides; if either could take it, the input comes first.
  bool means_input(const Match& input, const Match& attribute) const {
    Scanner ahead = in_;
    if (ahead.accept_word("none") || (ahead.accept('(') && ahead.peek() == ')'))
      return input.free.has_value();
    if (!at_tensor(ahead)) return false;
    return input.free || !attribute.free ||
           signature_.attributes[*attribute.free].type != AttributeType::tensor;
  }

  [[noreturn]] void fail_unknown(std::size_t start, std::string_view name) const {
    std::vector<std::string> names;
    add_names(names, signature_.inputs);
    add_names(names, signature_.attributes);
    for (const Port& output : signature_.outputs) {
      if (output.name == name) names = {"out." + output.name};
    }
    in_.fail_at(start, signature_.op + " has no input or attribute " + cite(name) + suggest(name, names));
  }

  void read_input(std::size_t index) {
    given_[index] = true;
    const Port& port = signature_.inputs[index];
    List<Tensor>& instances = call_.inputs[index];
    const std::size_t start = in_.position();
    const auto read_instance = [&] {
      require_room(in_, instances.size(), kMaxInstances, "instances");
      if (in_.accept_word("_")) return instances.push_back(placeholder_for(port));
      instances.resize_for_overwrite(instances.size() + 1);
      read_tensor(in_, instances.back());
    };
    if (in_.accept_word("none")) {
      if (port.presence == Presence::required)
        in_.fail_at(start, "input " + cite(port.name) + " is required");
    } else if (in_.accept('(')) {
      if (port.presence != Presence::dynamic)
        in_.fail_at(start, "input " + cite(port.name) + " takes one tensor, not a list");
      in_.items_until(')', read_instance);
    } else {
      read_instance();
    }
  }

  void read_attribute_value(std::size_t index) {
    given_[first_attribute() + index] = true;
    const std::size_t start = in_.position();
    if (in_.accept_word("none")) return use_default(index, start);
    read_attribute(in_, signature_.attributes[index].type, call_.attributes[index]);
  }

  void use_default(std::size_t index, std::size_t position) {
    const AttributeSpec& spec = signature_.attributes[index];
    if (!spec.default_value)
      in_.fail_at(position, "missing attribute " + cite(spec.name) + ", which has no default");
    call_.attributes[index] = *spec.default_value;
  }

  std::size_t read_output_name(std::size_t start) {
    const std::string_view name = read_name();
    for (std::size_t port = 0; port < signature_.outputs.size(); ++port) {
      if (signature_.outputs[port].name == name) return port;
    }
    std::vector<std::string> names;
    add_names(names, signature_.outputs);
    in_.fail_at(start, signature_.op + " has no output " + cite(name) + suggest(name, names));
  }

  void read_preset(std::size_t start) {
    const std::size_t port = read_output_name(start);
    OutputPreset& preset = call_.outputs[port];
    const auto set = [&](auto& field, auto value) {
      if (field) in_.fail_at(start, cite("out." + signature_.outputs[port].name) + " is given twice");
      field = value;
    };
    in_.expect('=', "'='");
    if (in_.at_number()) return set(preset.count, read_count(signature_.outputs[port]));
    if (in_.peek() != '@') set(preset.dtype, read_dtype(in_));
    if (in_.accept('@')) set(preset.format, read_format(in_));
  }

  std::size_t read_count(const Port& port) {
    const std::size_t start = in_.position();
    if (port.presence != Presence::dynamic)
      in_.fail_at(start, "output " + cite(port.name) + " is not dynamic, so it takes no count");
    const auto count = static_cast<std::size_t>(in_.integer("a count"));
    if (count > kMaxInstances) in_.fail_at(start, "a count runs from 0 to " + std::to_string(kMaxInstances));
    return count;
  }

  void complete(std::size_t end) {
    for (std::size_t index = 0; index < signature_.inputs.size(); ++index) {
      const Port& port = signature_.inputs[index];
      if (given_[index] || port.presence == Presence::optional) continue;
      in_.fail_at(end, "missing input " + cite(port.name) +
                           (port.presence == Presence::dynamic ? "; an empty list is ()" : ""));
    }
    for (std::size_t index = 0; index < signature_.attributes.size(); ++index) {
      if (!given_[first_attribute() + index]) use_default(index, end);
    }
  }

  Scanner& in_;
  const Signature& signature_;
  Case& call_;
  /// The inputs, then the attributes.
  std::vector<bool> given_;
  std::string quoted_name_;
};

void read_setting(Scanner& in, std::size_t start, Case& call) {
  if (in.accept_word("runs")) {
    if (call.runs != 0) in.fail_at(start, "the number of runs is given twice");
    in.expect('=', "'='");
    const std::size_t position = in.position();
    const auto runs = static_cast<std::size_t>(in.integer("a number of runs"));
    if (runs < 1 || runs > kMaxRuns) in.fail_at(position, "runs go from 1 to " + std::to_string(kMaxRuns));
    call.runs = runs;
    return;
  }
  if (in.accept_word("tiling")) {
    if (call.is_tiled()) in.fail_at(start, "tiling is given twice");
    in.expect('=', "'='");
    call.tiler = in.accept_word("graph")   ? Tiler::graph
                 : in.accept_word("aclnn") ? Tiler::aclnn
                                           : Tiler::none;
    if (!call.is_tiled()) in.fail_expecting("'graph' or 'aclnn'");
    return;
  }
  if (in.accept_word("deterministic")) {
    call.deterministic = true;
    return;
  }
  if (!in.accept_word("log") || !in.accept('=') || !in.accept_word("debug"))
    in.fail_expecting("'log=debug', 'runs=N', 'tiling=graph', 'tiling=aclnn' or 'deterministic'");
  if (std::exchange(call.debug_log, true)) in.fail_at(start, "the log level is given twice");
}

void read_environment(Scanner& in, Case& call) {
  for (;;) {
    const std::size_t start = in.position();
    if (in.accept_word("on")) {
      if (!call.chip.empty()) in.fail_at(start, "the chip is given twice");
      call.chip = in.string("a chip such as Ascend910B");
    } else if (in.accept_word("with")) {
      read_setting(in, start, call);
    } else {
      return;
    }
  }
}

void read_expected_output(Scanner& in, Expectation& expectation) {
  std::optional<Output>& output = expectation.outputs.emplace_back();
  if (!in.accept_word("_")) read_output(in, output.emplace());
}

void read_expectation(Scanner& in, Expectation& expectation) {
  expectation.reject = in.accept_word("reject");
  if (expectation.reject) {
    // An answer pasted from `infer` has its reason, which is not compared.
    if (!in.accept(':') && !in.at_end()) in.fail_expecting("the end of the line");
    return;
  }
  do {
    if (in.accept('(')) {
      in.items_until(')', [&] { read_expected_output(in, expectation); });
    } else {
      read_expected_output(in, expectation);
    }
  } while (in.accept(',') && !in.at_end());
  // An answer pasted from `infer` may end with what tiling gave, which is not compared.
  if (in.accept(';')) return;
  if (!in.at_end()) in.fail_expecting("',' or the end of the line");
}

}  // namespace

bool asks_for_tiling(std::string_view line) {
  for (std::size_t at = 0; (at = line.find("tiling", at + 1)) != std::string_view::npos;) {
    const std::size_t end = line.find_last_not_of(" \t", at - 1) + 1;
    if (end < at && line.substr(0, end).ends_with("with") && !line.substr(0, end).contains('#')) return true;
  }
  return false;
}

std::string_view parse_operator_name(std::string_view line) {
  Scanner in(line);
  const std::string_view name = read_operator_name(in);
  in.expect('(', "'(' after the operator's name");
  return name;
}

ParsedCase parse_case(std::string_view line, const Signature& signature) {
  Scanner in(line);
  const std::size_t start = in.position();
  const std::string_view name = read_operator_name(in);
  if (name != signature.op) in.fail_at(start, "expected a case of " + signature.op + ", found " + cite(name));
  ParsedCase parsed;
  ArgumentReader(in, signature, parsed.call).read();
  read_environment(in, parsed.call);
  if (in.accept("->") || in.accept("\u2192")) {
    read_expectation(in, parsed.expectation.emplace());
  } else if (!in.at_end()) {
    in.fail_expecting("'on', 'with', '->' or the end of the line");
  }
  return parsed;
}

Attribute parse_attribute(std::string_view text, AttributeType type) {
  Scanner in(text);
  Attribute value;
  read_attribute(in, type, value);
  if (!in.at_end()) in.fail_expecting("the end of the value");
  return value;
}

}  // namespace infercheck
