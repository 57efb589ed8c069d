#include "tool/tables/case_row.h"

#include <algorithm>

#include "core/text/escape.h"
#include "core/text/print.h"
#include "core/text/spelling.h"
#include "tool/tables/python_literal.h"

namespace infercheck {
namespace {

using Literal = PythonLiteral;
using Literals = std::vector<Literal>;

[[noreturn]] void fail(const std::string& cause) { throw TextError(1, cause); }

template <typename Items, typename Spell>
std::string joined(const Items& items, Spell spell) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + spell(item);
  return text;
}

void add_leaves(const Literal& value, Literals& leaves) {
  if (!value.is_list()) leaves.push_back(value);
  for (const Literal& item : value.items) add_leaves(item, leaves);
}

Literals leaves_of(const Literal& value) {
  Literals leaves;
  add_leaves(value, leaves);
  return leaves;
}

/// Quotes keep a cell's text from being read as more of the case.
std::string spell(const Literal& value) {
  if (value.is_list()) return "[" + joined(value.items, spell) + "]";
  const bool is_plain = !value.text.empty() && std::ranges::all_of(value.text, [](char c) {
    return is_name_character(c) || c == '-' || c == '+' || c == '.';
  });
  return is_plain && !equal_ignoring_case(value.text, "none") ? value.text : quote_string(value.text);
}

/// `True` and `2.0` are integers to Python's callers.
std::string spell_number(Literal value) {
  for (Literal& item : value.items) item = {Literal::Kind::word, spell_number(item)};
  if (value.is_list()) return "[" + joined(value.items, [](const Literal& item) { return item.text; }) + "]";
  if (equal_ignoring_case(value.text, "True")) return "1";
  if (equal_ignoring_case(value.text, "False")) return "0";
  if (value.text.ends_with(".0")) value.text.resize(value.text.size() - 2);
  return spell(value);
}

std::string spell_dims(const Literal& shape) {
  return shape.is_list() ? spell(shape) : "[" + spell(shape) + "]";
}

std::string spell_attribute(Literal value, AttributeType type) {
  const bool wants_list = element_type(type) != type;
  if (wants_list && !value.is_list()) value = {Literal::Kind::list, "", {value}};
  if (!wants_list && value.items.size() == 1) value = Literal(value.items[0]);
  return element_type(type) == AttributeType::string ? spell(value) : spell_number(value);
}

/// Whether it is a list of shapes, as a dynamic port has.
bool is_group(const Literal& entry) { return std::ranges::any_of(entry.items, &Literal::is_list); }

/// A shape, with its place among the row's entries and in its entry.
struct Instance {
  Literal shape;
  std::size_t entry = 0;
  std::size_t member = 0;
};
using Instances = std::vector<Instance>;

/// Each port's instances. Shapes beyond the ports' number go to the dynamic port, if they are not in groups.
std::vector<Instances> assign(const Literals& entries, const std::vector<Port>& ports,
                              const std::string& what) {
  const std::size_t surplus = entries.size() - std::min(entries.size(), ports.size());
  const auto dynamic = std::size_t(std::ranges::count(ports, Presence::dynamic, &Port::presence));
  const std::size_t share = dynamic == 0 ? 0 : surplus / dynamic;
  std::vector<Instances> assigned(ports.size());
  std::size_t next = 0;
  for (std::size_t port = 0; port < ports.size(); ++port) {
    const std::size_t end = next + 1 + (ports[port].presence == Presence::dynamic ? share : 0);
    for (; next < std::min(end, entries.size()); ++next) {
      const Literals members = is_group(entries[next]) ? entries[next].items : Literals{entries[next]};
      for (std::size_t member = 0; member < members.size(); ++member) {
        if (!members[member].is_none()) assigned[port].push_back({members[member], next, member});
      }
    }
  }
  if (!std::all_of(entries.begin() + std::ptrdiff_t(next), entries.end(), std::mem_fn(&Literal::is_none)))
    fail("it has " + std::to_string(entries.size()) + " " + what + ", and the operator " +
         std::to_string(ports.size()));
  return assigned;
}

/// A list that is too short goes on with its last item.
Literal pick(const Literal& list, std::size_t index) {
  if (!list.is_list()) return list;
  return list.items.empty() ? Literal() : list.items[std::min(index, list.items.size() - 1)];
}

/// Writes a row as case text, so that one parser judges both.
class RowWriter {
 public:
  RowWriter(const CaseLine& row, const Signature& signature) : row_(row), signature_(signature) {
    if (!attributes_.is_none() &&
        (!attributes_.is_list() || std::ranges::contains(attributes_.items, "", &Literal::key)))
      fail("attributes: expected a dict such as {'axis': 1}");
  }

  std::string write() {
    if (cell("input_shapes").is_none()) fail("input_shapes is empty");
    inputs_ = assign(shapes("input"), signature_.inputs, "inputs");
    for (std::size_t port = 0; port < inputs_.size(); ++port)
      add_input(signature_.inputs[port], inputs_[port]);
    for (const AttributeSpec& spec : signature_.attributes) add_attribute(spec);
    const std::string expected = expectation();
    return signature_.op + "(" + arguments_ + ")" + chip() + expected;
  }

 private:
  Literal cell(const std::string& column) const try {
    return parse_python_literal(cell_of(row_, column));
  } catch (const TextError& error) {
    fail(column + ": " + error.what());
  }

  Literals shape_list(const std::string& column) const {
    const Literal value = cell(column);
    const auto is_dim = [](const Literal& item) {
      return item.kind == Literal::Kind::word && is_digit(item.text[0]);
    };
    const bool is_one_shape = !value.items.empty() && std::ranges::all_of(value.items, is_dim);
    return value.is_none() ? Literals() : !value.is_list() || is_one_shape ? Literals{value} : value.items;
  }

  /// Inference works on origin shapes. Some rows give them for the first ports only.
  Literals shapes(const std::string& side) const {
    Literals stored = shape_list(side + "_shapes");
    const Literals origin = shape_list(side + "_ori_shapes");
    stored.resize(std::max(stored.size(), origin.size()));
    std::ranges::copy(origin, stored.begin());
    return stored;
  }

  /// A name that Python reserves has `_in__` after it.
  const Literal* find_value(const std::string& name) const {
    for (const Literal& item : attributes_.items) {
      if (!item.is_none() && (item.key == name || item.key == name + "_in__")) return &item;
    }
    return nullptr;
  }

  void add(const std::string& name, const std::string& value) {
    arguments_ += quote_string(name) + "=" + value + ",";
  }

  std::string dtype_of(const Port& port, const Instance& instance) const {
    const Literal given = pick(pick(dtypes_, instance.entry), instance.member);
    const std::optional<DType> known = parse_dtype(given.text);
    const bool is_borrowed = instance.entry >= std::max<std::size_t>(dtypes_.items.size(), 1);
    if (given.is_none() || (is_borrowed && known && !port.dtypes.empty() && !port.dtypes.contains(*known)))
      return to_text(port.dtypes.empty() ? DType::float32 : port.dtypes[0]);
    return spell(given);
  }

  std::string tensor(const Port& port, const Instance& instance) const {
    std::string dims = spell_dims(instance.shape);
    const Literal* constant = port.data_dependent ? find_value(port.name) : nullptr;
    if (constant != nullptr) {
      const Literals values = leaves_of(*constant);
      const Literals written = leaves_of(instance.shape);
      const std::string count = std::to_string(values.size());
      // The values are what the test passes, whatever length the row gives them.
      if (written.size() == 1 || (written.empty() && values.size() != 1)) dims = "[" + count + "]";
      dims += "{" + joined(values, spell_number) + "}";
    }
    const Literal format = pick(pick(formats_, instance.entry), instance.member);
    return dtype_of(port, instance) + dims + (format.text.empty() ? "" : "@" + spell(format));
  }

  void add_input(const Port& port, Instances instances) {
    if (instances.empty() && port.data_dependent && find_value(port.name) != nullptr) {
      const Literal& value = *find_value(port.name);
      instances = {
          {value.is_list() ? Literal{Literal::Kind::word, "1"} : Literal{Literal::Kind::list}, kMaxValues}};
    }
    const std::string tensors =
        joined(instances, [&](const Instance& instance) { return tensor(port, instance); });
    if (port.presence == Presence::dynamic || instances.size() > 1)
      return add(port.name, "(" + tensors + ")");
    if (!instances.empty()) add(port.name, tensors);
  }

  /// Rows leave out `N`, which a graph sets to the count of the dynamic input.
  void add_attribute(const AttributeSpec& spec) {
    if (const Literal* value = find_value(spec.name))
      return add(spec.name, spell_attribute(*value, spec.type));
    const auto dynamic = std::ranges::find(signature_.inputs, Presence::dynamic, &Port::presence);
    if (spec.name == "N" && spec.type == AttributeType::integer && dynamic != signature_.inputs.end())
      add(spec.name, std::to_string(inputs_[dynamic - signature_.inputs.begin()].size()));
  }

  /// What `ELEWISE` stands for.
  std::string broadcast_of_inputs() const {
    Literals dims;
    for (const Instances& instances : inputs_) {
      for (const Instance& instance : instances) {
        const Literals own = leaves_of(instance.shape);
        if (own.size() > dims.size())
          dims.insert(dims.begin(), own.size() - dims.size(), {Literal::Kind::word, "1"});
        for (std::size_t axis = 0; axis < own.size(); ++axis) {
          if (own[axis].text != "1") dims[dims.size() - own.size() + axis] = own[axis];
        }
      }
    }
    return "[" + joined(dims, spell) + "]";
  }

  std::string expected_shape(const Instance& instance) const {
    const Literals unknown = leaves_of(cell("output_shape_unknown_indexes"));
    if (std::ranges::contains(unknown, std::to_string(instance.entry), &Literal::text)) return "_";
    return equal_ignoring_case(instance.shape.text, "ELEWISE") ? broadcast_of_inputs()
                                                               : spell_dims(instance.shape);
  }

  std::string expectation() {
    const Literals entries = shapes("output");
    if (entries.empty()) return "";
    const std::vector<Instances> outputs = assign(entries, signature_.outputs, "outputs");
    std::string text = " -> ";
    for (std::size_t port = 0; port < outputs.size(); ++port) {
      const bool is_dynamic = signature_.outputs[port].presence == Presence::dynamic;
      if (is_dynamic)
        arguments_ += "out." + quote_string(signature_.outputs[port].name) + "=" +
                      std::to_string(outputs[port].size()) + ",";
      const std::string each =
          joined(outputs[port], [&](const Instance& one) { return expected_shape(one); });
      text += each.empty() && !is_dynamic ? "_," : "(" + each + "),";
    }
    return text;
  }

  /// `arch35` folders hold the tests of that chip's kernels.
  std::string chip() const {
    const Literals named = leaves_of(cell("soc_series"));
    if (std::ranges::contains(named, signature_.default_chip, &Literal::text)) return "";
    if (!named.empty() && !named[0].is_none()) return " on " + spell(named[0]);
    return row_.file.find("arch35/") != std::string::npos ? " on Ascend950" : "";
  }

  const CaseLine& row_;
  const Signature& signature_;
  const Literal attributes_ = cell("attributes");
  const Literal dtypes_ = cell("input_dtypes");
  const Literal formats_ = cell(cell("input_ori_formats").is_none() ? "input_formats" : "input_ori_formats");
  std::vector<Instances> inputs_;
  std::string arguments_;
};

}  // namespace

std::string_view cell_of(const CaseLine& row, std::string_view column) {
  for (std::size_t index = 0; index + 1 < row.cells.size(); index += 2) {
    if (row.cells[index] == column) return row.cells[index + 1];
  }
  return {};
}

ParsedCase parse_stored(const CaseLine& line, const Signature& signature) {
  if (line.cells.empty()) return parse_case(line.text, signature);
  if (const std::string_view fault = cell_of(line, kRowFault); !fault.empty()) fail(std::string(fault));
  return parse_case(RowWriter(line, signature).write(), signature);
}

}  // namespace infercheck
