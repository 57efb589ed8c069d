#include "tool/tree/builder.h"

#include <algorithm>
#include <set>

#include "tool/system/files.h"
#include "tool/tree/compiler.h"
#include "tool/tree/helpers.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

using Objects = std::vector<const Object*>;

template <typename Value>
void drop_repeats(std::vector<Value>& values) {
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
}

}  // namespace

struct Builder::State {
  State(const Tree& tree, const BuildOptions& options)
      : index(tree.index), compiler(*index, options), helpers(*index, compiler) {}

  std::string remark(const fs::path& definition, const BuildFailure& failure) const {
    const auto from_root = [&](const fs::path& file) {
      return file.lexically_relative(index->root()).string();
    };
    const std::string line = failure.line > 0 ? ":" + std::to_string(failure.line) : "";
    return "the OpDef in " + from_root(definition) +
           " is left out, because it does not build: " + from_root(failure.file) + line + ": " +
           failure.message;
  }

  /// Adds the nearest OpDef that builds. Two would clash, since each is a class with the operator's name.
  /// Gives the nearest one's failure if none builds.
  std::optional<BuildFailure> add_definition(const Operator& op, Flavour flavour, Objects& objects,
                                             Plugin& plugin) {
    std::optional<BuildFailure> first_failure;
    for (const fs::path& file : op.definitions) {
      if (std::ranges::count(objects, file.string(), &Object::source) != 0) return std::nullopt;
      Objects extended = objects;
      extended.push_back(&compiler.compile(file, flavour, Role::definition));
      const std::optional<BuildFailure> failure = helpers.complete(extended, flavour);
      if (!failure) {
        objects = extended;
        return std::nullopt;
      }
      plugin.remarks.push_back(remark(file, *failure));
      plugin.inputs.push_back(file);
      if (!first_failure) first_failure = failure;
    }
    return first_failure;
  }

  void add_literals(const Operator& op, const Objects& objects, Plugin& plugin) {
    const auto append = [](auto& list, const auto& more) {
      list.insert(list.end(), more.begin(), more.end());
    };
    append(plugin.strings, compiler.sources().file(op.source).literals.strings);
    if (!op.proto_file.empty()) {
      append(plugin.strings, documented_words(system::read_text(op.proto_file), op.name));
    }
    for (const Object* object : objects) {
      for (const std::string& file : object->inputs) {
        const Literals& literals = compiler.sources().file(file).literals;
        append(plugin.strings, literals.strings);
        if (file == object->source || is_within(file, operator_folder(object->source))) {
          append(plugin.integers, literals.integers);
        }
      }
    }
    drop_repeats(plugin.strings);
    drop_repeats(plugin.integers);
  }

  std::shared_ptr<FileIndex> index;
  Compiler compiler;
  HelperSearch helpers;
};

Builder::Builder(const Tree& tree, BuildOptions options)  // NOLINT(performance-unnecessary-value-param)
    : state_(std::make_unique<State>(tree, options)) {}

Builder::~Builder() = default;

std::variant<Plugin, BuildFailure> Builder::build(const Operator& op, Flavour flavour) {
  Objects objects = {&state_->compiler.compile(op.source, flavour, Role::inference)};
  for (const fs::path& file : op.companions) {
    objects.push_back(&state_->compiler.compile(file, flavour, Role::inference));
  }
  for (const Object* object : objects) {
    if (object->failure) return *object->failure;
  }
  if (auto failure = state_->helpers.complete(objects, flavour)) return *failure;

  Plugin plugin;
  state_->add_literals(op, objects, plugin);
  const std::size_t tested_count = objects.size();
  if (auto failure = state_->add_definition(op, flavour, objects, plugin); failure && op.proto_text.empty()) {
    return *failure;
  }
  for (const Object* object : objects)
    plugin.inputs.insert(plugin.inputs.end(), object->inputs.begin(), object->inputs.end());
  if (!op.proto_file.empty()) plugin.inputs.push_back(op.proto_file);
  drop_repeats(plugin.inputs);

  // The last registration wins, so the source follows its companions and helpers. The first copy of an inline
  // function wins, so the uninstrumented OpDef stays last.
  std::reverse(objects.begin(), objects.begin() + tested_count);
  auto linked = state_->compiler.link(objects, flavour);
  if (auto* failure = std::get_if<BuildFailure>(&linked))
    return BuildFailure{failure->kind, failure->message, op.source};
  plugin.library = std::get<fs::path>(linked);
  plugin.digest = system::digest(plugin.library.filename().string() + op.proto_text);
  return plugin;
}

}  // namespace infercheck::tree
