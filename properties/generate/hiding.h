#pragma once

#include <functional>

#include "core/cause.h"
#include "core/random.h"
#include "properties/generate/generator.h"

namespace infercheck::properties {

/// What is hidden of one input. Hiding any part of a constant hides its values too.
struct HiddenInput {
  enum class Kind { values, dims, rank };

  std::size_t port = 0;
  std::size_t instance = 0;
  Kind kind = Kind::dims;
  /// One bit per hidden dim.
  std::uint32_t dims = 0;
  /// Empty, or one per dim; those of hidden dims count.
  List<Range> ranges;

  bool hides(std::size_t axis) const { return kind == Kind::dims && (dims >> axis & 1U) != 0; }
};

/// Turns a static case, the twin, into a variant that stands for a set of cases, the twin among them.
using Hiding = List<HiddenInput>;

void hide(const Case& twin, const Hiding& hiding, Case& variant);

/// Each dim, rank and constant alone, and the usual ways to hide several together.
void for_each_hiding(const Case& twin, const std::function<void(const Hiding&)>& visit);

/// Leaves the hiding empty if the case has no input.
void draw_hiding(const Case& twin, Random& random, Hiding& hiding);

/// Gives every hidden dim a range around its size. False if a rank is hidden, or no dim.
bool add_ranges(const Case& twin, Random& random, Hiding& hiding);

bool has_static_shapes(const Case& c);

/// Static, apart from inputs whose values cannot be generated: too many, or not numbers.
bool can_be_twin(const Signature& signature, const Case& c);

/// Finds the hiding that turns the twin into the variant, if there is one.
bool find_hiding(const Case& twin, const Case& variant, Hiding& hiding);

/// Draws a twin for a variant.
void complete(const Domain& domain, const Case& variant, Random& random, Case& twin);

/// Whether it hides more than one kind of thing in one input.
bool is_mixed(const Hiding& hiding);

/// Overwrites the culprit.
void blame(const Signature& signature, const Hiding& hiding, Culprit& culprit);

}  // namespace infercheck::properties
