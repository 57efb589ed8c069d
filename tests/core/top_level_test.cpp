#include "core/cxx/top_level.h"

#include <gmock/gmock.h>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"

namespace infercheck {
namespace {

/// For each declaration: its kind's initial, `!` if it runs on load, and its names.
std::vector<std::string> outline_of(const std::string& source) {
  const std::string code = blank_directives(blank_comments_and_literals(source));
  std::vector<std::string> lines;
  for (const TopLevel& it : split_top_level(code)) {
    std::string line = std::string(1, "ftmo"[static_cast<int>(it.kind)]) + (it.runs_on_load ? "!" : "");
    if (!it.qualifier.empty()) line.append(" ").append(it.qualifier).append("::");
    for (const std::string_view name : it.names) line.append(" ").append(name);
    lines.push_back(line);
  }
  return lines;
}

TEST(TopLevel, NamesEachKindOfDeclaration) {
  EXPECT_THAT(outline_of(R"(
namespace a::b { namespace {
template <class T = int> struct Box final : Base<T, 2>, Other { void f() {} };
enum class Mode : int { kOne, kTwo };
} extern "C" {
int first = 1, second[2] = {1, 2};
}
std::function<void(int)> hook;
typedef void (*Callback)(int);
Box::Box() : x{1}, y(2) {}
bool operator==(const Box& l, const Box& r) { return true; }
template <> auto twice<int>(int x) -> int { return x; }
})"),
              testing::ElementsAre("t Box", "t Mode kOne kTwo", "o first second", "o hook", "o Callback",
                                   "f Box:: Box", "f", "f twice"));
}

TEST(TopLevel, MacrosNeedNoSemicolon) {
  EXPECT_THAT(outline_of(R"(
BEGIN_DATA(Data)
FIELD(int, size);
END_DATA
REGISTER(A, Data)
IMPL_OP(A)
    .InferShape([](auto*) { return 0; });
HANDLER(B) { return; }
static Registrar one("B", f);
static int two = add(f);
constexpr int kThree = twice(1);
int prototype(const char* name = "");)"),
              testing::ElementsAre("m! Data", "m! A Data", "m! A", "m! B", "o! one", "o! two", "o kThree",
                                   "o prototype"));
}

TEST(TopLevel, ALiteralOverSeveralLinesClosesNothing) {
  EXPECT_THAT(outline_of("void f() { g(\"a)\\\n b\"); g(R\"x(}\n)x\"); }\nint after;"),
              testing::ElementsAre("f f", "o after"));
}

TEST(TopLevel, EveryPrefixOfASourceIsSplitWithinItsBounds) {
  const std::string source =
      "namespace n { A(b).c(d) template <class T> T operator()(T (*e)[2]) { f; } int g{h(1)}; }";
  for (std::size_t size = 0; size <= source.size(); ++size) {
    const std::string code = source.substr(0, size);
    std::size_t total = 0;
    for (const TopLevel& it : split_top_level(code)) total += it.text.size();
    EXPECT_LE(total, size);
  }
}

}  // namespace
}  // namespace infercheck
