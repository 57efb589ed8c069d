#include "tool/worker/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/verdict/severity.h"

namespace infercheck::worker {
namespace {

/// A port or an attribute, as far as both declarations can say.
struct Member {
  std::string name;
  std::string kind;

  bool operator==(const Member&) const = default;
};

std::vector<Member> members_of(const std::vector<Port>& ports, bool are_inputs) {
  std::vector<Member> members;
  for (const Port& port : ports) {
    // A REG_OP seldom calls an output optional.
    const bool is_optional = are_inputs && port.presence == Presence::optional;
    members.push_back({port.name, port.presence == Presence::dynamic ? "dynamic"
                                  : is_optional                      ? "optional"
                                                                     : ""});
  }
  return members;
}

/// An OpDef has no dtype attribute, and may list those that are registered as private.
std::vector<Member> members_of(const std::vector<AttributeSpec>& attributes, const Signature& registered) {
  std::vector<Member> members;
  for (const AttributeSpec& spec : attributes) {
    const auto is_it = [&](const AttributeSpec& it) { return it.is_private && it.name == spec.name; };
    if (std::ranges::any_of(registered.attributes, is_it)) continue;
    const AttributeType type = spec.type == AttributeType::dtype        ? AttributeType::integer
                               : spec.type == AttributeType::dtype_list ? AttributeType::integer_list
                                                                        : spec.type;
    members.push_back({spec.name, to_text(type)});
  }
  return members;
}

/// From the first that differs to the last.
std::string differing_part(std::span<const Member> own, std::span<const Member> other) {
  const std::size_t first = std::ranges::mismatch(own, other).in1 - own.begin();
  const std::size_t last =
      std::mismatch(own.rbegin(), own.rend() - first, other.rbegin(), other.rend() - first).first -
      own.rbegin();
  std::string text;
  for (const Member& member : own.subspan(first, own.size() - first - last))
    text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ", member.name, member.kind.empty() ? "" : ": ",
                        member.kind);
  return text.empty() ? "nothing" : "(" + text + ")";
}

class DeclarationCheck {
 public:
  explicit DeclarationCheck(const properties::Target& target)
      : target_(target), signature_(target.subject.signature()) {}

  void compare(const std::string& what, const std::vector<Member>& proto,
               const std::vector<Member>& defined) {
    if (proto == defined) return;
    const bool has_moved = std::ranges::is_permutation(proto, defined, {}, &Member::name, &Member::name) &&
                           !std::ranges::equal(proto, defined, {}, &Member::name, &Member::name);
    // A port may have another name, and a kernel may need only the first attributes.
    const bool is_in_place = what == "attributes"
                                 ? std::ranges::starts_with(proto, defined)
                                 : std::ranges::equal(proto, defined, {}, &Member::kind, &Member::kind);
    add(has_moved     ? Aspect::other_order
        : is_in_place ? Aspect::other_spelling
                      : Aspect::other_members,
        what,
        fmt::format("among the {}, the REG_OP has {} where the OpDef has {}", what,
                    differing_part(proto, defined), differing_part(defined, proto)));
  }

  void find_unused_dtypes(const properties::Tally& tally) {
    std::vector<DTypeSet> given(tally.dtypes_given.begin(), tally.dtypes_given.end());
    if (signature_.outputs.size() > given.size() || !try_dtypes(given)) return;
    for (std::size_t port = 0; port < signature_.outputs.size(); ++port) {
      const DTypeSet unused = unused_dtypes(port, given);
      if (unused.empty() || given[port].empty()) continue;
      const std::string& name = signature_.outputs[port].name;
      add(Aspect::never_given, name,
          fmt::format("{} may be {} by its declaration, but no case gives that", name, to_text(unused)));
    }
  }

  void add(Aspect aspect, const std::string& subject, std::string message) {
    properties::Trial trial(target_);
    trial.options.explain = true;
    properties::Violation violation{{Law::declaration, aspect, subject}};
    properties::assess(trial, violation);
    findings.push_back({.op = signature_.op,
                        .cause = violation.cause,
                        .severity = violation.severity,
                        .why = violation.why,
                        .message = std::move(message)});
  }

  std::vector<Finding> findings;

 private:
  /// An OpDef's rows are exact. A long list in a REG_OP only names a family.
  DTypeSet unused_dtypes(std::size_t port, const std::vector<DTypeSet>& given) const {
    constexpr std::size_t kLongestExactList = 4;
    DTypeSet declared;
    for (const DTypeRow& row : signature_.dtype_rows) declared |= row.outputs[port];
    if (signature_.dtype_rows.empty() && signature_.outputs[port].dtypes.size() <= kLongestExactList)
      declared = signature_.outputs[port].dtypes;
    DTypeSet unused;
    for (std::size_t i = 0; i < declared.size(); ++i) {
      if (!given[port].contains(declared[i])) unused.insert(declared[i]);
    }
    return unused;
  }

  /// Adds what the dtype function alone gives for many more cases. False if the node may choose an output's
  /// dtype.
  bool try_dtypes(std::vector<DTypeSet>& given) const {
    constexpr std::size_t kCases = 6'000;
    const properties::Domain domain(signature_, nullptr, target_.domain.vocabulary);
    Random random(0);
    properties::Generator generator(domain, random);
    Case c;
    Outcome outcome;
    for (std::size_t step = 0; step < kCases && !host::guard_needs_restart(); ++step) {
      DTypeSet wanted;
      for (std::size_t port = 0; port < signature_.outputs.size(); ++port)
        wanted |= given[port].empty() ? DTypeSet() : unused_dtypes(port, given);
      if (wanted.empty()) return true;
      generator.fresh(c);
      generator.dtypes(c);
      c.chip = random.pick(domain.vocabulary.chips);
      for (Attribute& attribute : c.attributes) {
        const bool is_number =
            signature_.attributes[&attribute - c.attributes.data()].type != AttributeType::boolean;
        if (is_number && attribute.ints.size() == 1 && random.one_in(3))
          attribute.ints[0] = static_cast<std::int64_t>(wanted[random.below(wanted.size())]);
      }
      target_.subject.run(c, {.call = {.shapes = false}}, outcome);
      if (outcome.notes.read_output_preset) return false;
      for (const Output& output : outcome.outputs)
        given[output.port].insert(output.dtype.value_or(DType::float32));
    }
    return !host::guard_needs_restart();
  }

  const properties::Target& target_;
  const Signature& signature_;
};

}  // namespace

std::vector<Finding> check_declarations(const properties::Target& target, const properties::Tally& tally) {
  const host::RegisteredOperator& op = target.subject.op();
  const Signature& signature = op.signature;
  DeclarationCheck check(target);
  if (op.defined) {
    check.compare("inputs", members_of(signature.inputs, true), members_of(op.defined->inputs, true));
    check.compare("outputs", members_of(signature.outputs, false), members_of(op.defined->outputs, false));
    check.compare("attributes", members_of(signature.attributes, signature),
                  members_of(op.defined->attributes, signature));
  }
  if (!op.gets_dtypes && !target.has_legacy_function)
    check.add(Aspect::no_dtypes, "",
              "has neither a dtype function nor DATATYPE rules, so the engine cannot infer its dtypes");
  if (op.functions.dtype != nullptr) check.find_unused_dtypes(tally);
  return std::move(check.findings);
}

}  // namespace infercheck::worker
