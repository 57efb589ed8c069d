#pragma once

// All that a model's file includes. docs/models.md shows how one is written.

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/call.h"

namespace infercheck::reference {

/// A row of a model's table of constraints.
struct Clause {
  std::string_view label;
  std::string_view statement;
  bool semantic = true;
  /// The chips that a device limit is confined to, separated by spaces.
  std::string_view chips;
};

/// The mathematics is undefined without it, so inference must reject a case that breaks it.
constexpr Clause semantic(std::string_view label, std::string_view statement) {
  return {label, statement, true, {}};
}

/// A kernel's limit: inference may reject a case that breaks it, or give the rule's answer.
constexpr Clause device(std::string_view label, std::string_view statement, std::string_view chips = {}) {
  return {label, statement, false, chips};
}

/// The parts that one member's ports play, by position, as the words in its signature give them.
struct Roles {
  struct Result {
    int port = 0;
    /// `untyped`: its dtype is left open.
    bool untyped = false;
    /// `{bool}`: its dtype is this one.
    std::optional<DType> dtype;
  };

  /// Inputs with none of the words below.
  std::vector<int> main;
  /// Those of `main` and `updates` that are not `untyped`, and so share a dtype.
  std::vector<int> typed;
  /// `scalar`: side inputs of one element.
  std::vector<int> scalars;
  /// The inputs marked `indices` and `updates`, and the attribute marked `key`; -1 if there is none.
  int indices = -1;
  int updates = -1;
  int key = -1;
  /// The outputs that are not marked `open`.
  std::vector<Result> results;
};

struct Family;

#ifndef INFERCHECK_SHIPPED_MODEL
#define INFERCHECK_SHIPPED_MODEL false
#endif

/// Links a family into the list of all: a user's at the front, so that it wins in any link order, and ours at
/// the back. Nothing is parsed until a model is asked for.
class Registration {
 public:
  Registration(const Family* family, bool shipped) noexcept : family_(family) {
    Registration** link = &first_;
    while (shipped && *link != nullptr) link = &(*link)->next_;
    next_ = std::exchange(*link, this);
  }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  static const Registration* first() { return first_; }
  const Registration* next() const { return next_; }
  const Family& family() const { return *family_; }

 private:
  static inline constinit Registration* first_ = nullptr;
  const Family* family_;
  Registration* next_ = nullptr;
};

/// The models of operators that share a rule. Defining one at namespace scope registers it.
/// In identities and examples, `$0` to `$9` stand for the names of each operator's inputs. With
/// `rule_by_role`, an example may use `$main`, `$scalar`, `$indices`, `$updates` and `$key` for each that is
/// left.
struct Family {
  /// What infercheck.toml calls it. Optional.
  std::string_view name;
  /// One signature each: `Pad(x, paddings: const {int32 int64}, mode: string = "zero") -> y`.
  std::initializer_list<std::string_view> operators;
  std::initializer_list<Clause> constraints;
  void (*rule)(Call& call) = nullptr;
  /// In place of `rule`, where the members differ in their ports and attributes.
  void (*rule_by_role)(Call& call, const Roles& roles) = nullptr;
  /// A law's name and its operands: `commutative($0, $1)`, `axis-alias(x, axis)`.
  std::initializer_list<std::string_view> identities;
  /// Valid static cases that break no device limit. The operator's name may be left out.
  std::initializer_list<std::string_view> examples;

  mutable Registration registration{this, INFERCHECK_SHIPPED_MODEL};
};

/// The Atlas A2 and A3 chips.
inline constexpr std::string_view kAtlasA2A3 = "Ascend910B Ascend910_93";

}  // namespace infercheck::reference
