// A property of our own, over infercheck's generators.
#include <gtest/gtest.h>

#include "properties/suite/generators.h"

TEST(HalveProperty, KeepsHalfOfTheElements) {
  infercheck::properties::LinkedOperator halve("Halve", {HALVE_PROTO});
  EXPECT_TRUE(rc::check([&] {
    const infercheck::Case c = *halve.valid_cases();
    const auto elements = c.inputs[0][0].shape.element_count();
    RC_PRE(elements.has_value());
    const infercheck::Outcome outcome = halve.run(c);
    RC_ASSERT(outcome.accepted());
    RC_ASSERT(outcome.outputs[0].shape.element_count().value_or(-1) * 2 == elements.value_or(0));
  }));
}
