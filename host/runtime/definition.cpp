#include "host/runtime/definition.h"
#include "core/outcome.h"

#include <algorithm>
#include <cctype>

namespace infercheck::host {
namespace {

using Ports = std::vector<PortDefinition>;

/// An operator's ports on one chip.
struct Variant {
  Ports inputs;
  Ports outputs;
};

template <typename Items>
auto find_named(Items& items, const std::string& name) {
  return std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
}

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

void override_ports(Ports& ports, const std::deque<ops::OpParamDef>& overrides) {
  for (const ops::OpParamDef& entry : overrides) {
    const PortDefinition& given = *entry.definition;
    const auto port = find_named(ports, given.name);
    if (port == ports.end()) {
      ports.push_back(given);
      continue;
    }
    port->presence = given.presence;
    if (!given.dtype_column.empty() || !given.dtype_set.empty() || !given.dtype_leader.empty()) {
      port->dtype_column = given.dtype_column;
      port->dtype_set = given.dtype_set;
      port->dtype_leader = given.dtype_leader;
    }
    if (!given.formats.empty()) port->formats = given.formats;
    port->value_dependent |= given.value_dependent;
    port->must_be_constant |= given.must_be_constant;
    port->tiling_depends |= given.tiling_depends;
    port->shape_is_computed |= given.shape_is_computed;
  }
}

void override_ports(Variant& variant, const PortDefinitions& overrides) {
  override_ports(variant.inputs, overrides.inputs);
  override_ports(variant.outputs, overrides.outputs);
}

/// A set that others follow becomes a column, so that leader and followers keep one dtype in every row.
void spread_into_columns(Variant& variant, PortDefinition& leader) {
  constexpr std::size_t kMaxRows = 4096;
  std::size_t rows = 1;
  for (const Ports* ports : {&variant.inputs, &variant.outputs}) {
    for (const PortDefinition& port : *ports) rows = std::max(rows, port.dtype_column.size());
  }
  if (rows * leader.dtype_set.size() > kMaxRows) return;
  for (Ports* ports : {&variant.inputs, &variant.outputs}) {
    for (PortDefinition& port : *ports) {
      const std::vector<ge::DataType> column = port.dtype_column;
      for (std::size_t copy = 1; copy < leader.dtype_set.size(); ++copy) {
        port.dtype_column.insert(port.dtype_column.end(), column.begin(), column.end());
      }
    }
  }
  for (const ge::DataType dtype : std::exchange(leader.dtype_set, {})) {
    leader.dtype_column.insert(leader.dtype_column.end(), rows, dtype);
  }
}

void resolve_followers(Variant& variant) {
  for (Ports* ports : {&variant.inputs, &variant.outputs}) {
    for (PortDefinition& port : *ports) {
      if (const auto leader = find_named(variant.inputs, port.dtype_leader); leader != variant.inputs.end()) {
        if (!leader->dtype_set.empty()) spread_into_columns(variant, *leader);
        port.dtype_column = leader->dtype_column;
        port.dtype_set = leader->dtype_set;
      }
      if (const auto leader = find_named(variant.inputs, port.format_leader);
          leader != variant.inputs.end()) {
        port.formats = leader->formats;
      }
    }
  }
}

/// One per chip, or the operator's own ports if it names no chip.
std::vector<Variant> variants_of(const Definition& definition) {
  const auto& configs = definition.cores.definition->configs;
  std::vector<Variant> variants(std::max<std::size_t>(configs.size(), 1));
  for (std::size_t index = 0; index < variants.size(); ++index) {
    override_ports(variants[index], definition.ports);
    if (!configs.empty()) override_ports(variants[index], *configs[index].second.definition);
    resolve_followers(variants[index]);
  }
  return variants;
}

/// `ascend910b` as a function sees it: `Ascend910B`.
std::string chip_name(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  for (const auto& [upper, spelling] :
       {std::pair{"ASCEND", "Ascend"}, {"KIRIN", "Kirin"}, {"LITE", "Lite"}}) {
    const std::size_t start = name.find(upper);
    if (start != std::string::npos) name.replace(start, std::string_view(upper).size(), spelling);
  }
  return name;
}

void add_outline(const Ports& defined, std::vector<Port>& ports) {
  for (const PortDefinition& port : defined) {
    if (find_named(ports, port.name) == ports.end()) ports.push_back({port.name, port.presence});
    find_named(ports, port.name)->data_dependent |= port.value_dependent;
  }
}

Attribute zero_of(AttributeType type) {
  Attribute zero;
  if (type == AttributeType::integer || type == AttributeType::boolean) zero.ints.push_back(0);
  if (type == AttributeType::floating) zero.floats.push_back(0);
  if (type == AttributeType::string) zero.strings.push_back("");
  return zero;
}

/// The definition of each port: the one of its name, or else the one in its place if no port has that name.
std::vector<const PortDefinition*> match(const std::vector<Port>& ports, const Ports& defined) {
  std::vector<const PortDefinition*> matches(ports.size());
  for (std::size_t index = 0; index < ports.size(); ++index) {
    if (const auto named = find_named(defined, ports[index].name); named != defined.end()) {
      matches[index] = &*named;
    } else if (ports.size() == defined.size() && find_named(ports, defined[index].name) == ports.end()) {
      matches[index] = &defined[index];
    }
  }
  return matches;
}

/// The number of combinations; absent if the columns differ in length, and so are only sets.
std::optional<std::size_t> row_count(const Variant& variant) {
  std::size_t rows = 0;
  for (const Ports* ports : {&variant.inputs, &variant.outputs}) {
    for (const PortDefinition& port : *ports) {
      if (port.dtype_column.empty()) continue;
      if (rows != 0 && rows != port.dtype_column.size()) return std::nullopt;
      rows = port.dtype_column.size();
    }
  }
  return rows == 0 ? std::nullopt : std::optional(rows);
}

/// In one row, or in all.
DTypeSet dtypes_of(const PortDefinition& port, std::optional<std::size_t> row) {
  DTypeSet dtypes;
  for (const ge::DataType dtype : port.dtype_set) dtypes.insert(static_cast<DType>(dtype));
  for (std::size_t index = 0; index < port.dtype_column.size(); ++index) {
    if (!row || index == *row) dtypes.insert(static_cast<DType>(port.dtype_column[index]));
  }
  return dtypes;
}

/// Returns the ports' part of a row.
std::vector<DTypeSet> add_row(const Ports& defined, std::optional<std::size_t> row,
                              std::vector<Port>& ports) {
  const std::vector<const PortDefinition*> matches = match(ports, defined);
  std::vector<DTypeSet> dtypes(ports.size());
  for (std::size_t index = 0; index < ports.size(); ++index) {
    if (matches[index] == nullptr) continue;
    dtypes[index] = dtypes_of(*matches[index], row);
    ports[index].dtypes |= dtypes[index];
    ports[index].must_be_constant |= matches[index]->must_be_constant;
    ports[index].shape_is_computed |= matches[index]->shape_is_computed;
    for (const ge::Format format : matches[index]->formats) {
      add_once(ports[index].formats, static_cast<Format>(format));
    }
  }
  return dtypes;
}

bool says_nothing(const DTypeRow& row) {
  const auto empty = [](DTypeSet dtypes) { return dtypes.empty(); };
  return std::ranges::all_of(row.inputs, empty) && std::ranges::all_of(row.outputs, empty);
}

}  // namespace

Signature outline_of(const Definition& definition) {
  Signature signature;
  for (const Variant& variant : variants_of(definition)) {
    add_outline(variant.inputs, signature.inputs);
    add_outline(variant.outputs, signature.outputs);
  }
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    AttributeSpec& spec = signature.attributes.emplace_back(attribute.definition->spec);
    if (attribute.definition->optional && !spec.default_value) spec.default_value = zero_of(spec.type);
  }
  return signature;
}

bool has_dtype_leaders(const Definition& definition) {
  return std::ranges::none_of(definition.ports.outputs, [](const ops::OpParamDef& port) {
    return port.definition->dtype_leader.empty();
  });
}

std::vector<std::pair<std::size_t, std::size_t>> find_followers(const Definition& definition) {
  Variant ports;
  override_ports(ports, definition.ports);
  std::vector<std::pair<std::size_t, std::size_t>> followers;
  for (std::size_t output = 0; output < ports.outputs.size(); ++output) {
    auto leader = find_named(ports.inputs, ports.outputs[output].shape_leader);
    // An input may follow another in turn.
    for (std::size_t step = 0; step < ports.inputs.size() && leader != ports.inputs.end(); ++step) {
      if (const auto next = find_named(ports.inputs, leader->shape_leader); next != ports.inputs.end())
        leader = next;
    }
    if (leader != ports.inputs.end()) followers.emplace_back(output, leader - ports.inputs.begin());
  }
  return followers;
}

std::vector<Kernel> list_kernels(const Definition& definition, const Signature& signature) {
  std::vector<Kernel> kernels;
  const std::vector<Variant> variants = variants_of(definition);
  for (std::size_t chip = 0; const auto& [name, config] : definition.cores.definition->configs) {
    const Variant& variant = variants[chip++];
    const std::optional<std::size_t> rows = row_count(variant);
    for (std::size_t row = 0; row < rows.value_or(1); ++row) {
      Kernel& kernel = kernels.emplace_back(chip_name(name));
      const auto describe = [&](const std::vector<Port>& ports, const Ports& defined, auto& dtypes,
                                auto& formats) {
        for (const PortDefinition* port : match(ports, defined)) {
          dtypes.push_back(port == nullptr ? DTypeSet()
                                           : dtypes_of(*port, rows ? std::optional(row) : std::nullopt));
          // A list of another length is a set of choices, of which ND is the usual one.
          const std::size_t count = port == nullptr ? 0 : port->formats.size();
          formats.push_back(count == 1 || count == rows
                                ? static_cast<Format>(port->formats[count == 1 ? 0 : row])
                                : Format::nd);
        }
      };
      describe(signature.inputs, variant.inputs, kernel.dtypes.inputs, kernel.input_formats);
      describe(signature.outputs, variant.outputs, kernel.dtypes.outputs, kernel.output_formats);
    }
  }
  return kernels;
}

std::uint64_t find_tiling_dependencies(const Definition& definition, const Signature& signature) {
  std::uint64_t mask = 0;
  for (const Variant& variant : variants_of(definition)) {
    for (std::size_t index = 0; const PortDefinition* port : match(signature.inputs, variant.inputs)) {
      mask |= port != nullptr && port->tiling_depends ? mask_bit(index) : 0;
      ++index;
    }
  }
  return mask;
}

void add_details(const Definition& definition, Signature& signature) {
  for (const Variant& variant : variants_of(definition)) {
    const std::optional<std::size_t> rows = row_count(variant);
    for (std::size_t index = 0; index < rows.value_or(1); ++index) {
      const std::optional<std::size_t> which = rows ? std::optional(index) : std::nullopt;
      const DTypeRow row{add_row(variant.inputs, which, signature.inputs),
                         add_row(variant.outputs, which, signature.outputs)};
      if (!says_nothing(row)) add_once(signature.dtype_rows, row);
    }
  }
  for (const auto& [chip, config] : definition.cores.definition->configs) {
    const PortDefinitions& flags = *config.definition;
    const auto raise = [&](Support& known, Support said) {
      known = signature.chips.empty() ? said : std::max(known, said);
    };
    raise(signature.unknown_dims, flags.unknown_dims);
    raise(signature.unknown_rank, flags.unknown_dims == Support::off && flags.unknown_rank != Support::on
                                      ? Support::off
                                      : flags.unknown_rank);
    add_once(signature.chips, chip_name(chip));
  }
  if (!signature.chips.empty())
    signature.default_chip =
        std::ranges::contains(signature.chips, kDefaultChip) ? kDefaultChip : signature.chips[0];
}

}  // namespace infercheck::host
