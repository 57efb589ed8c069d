#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.h"
#include "tool/config/config.h"
#include "tool/gate/baseline.h"
#include "tool/gate/file_list.h"
#include "tool/gate/shards.h"

namespace infercheck::gate {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Config, ReadsEverySetting) {
  const config::Config config = config::parse_config("t", R"(excludes = ["old/*"]
include_paths = "inc"
macros = ["A", "B=1"]
chips = ["Ascend950"]
[operators.Pad]
family = "pad"
allow.accepts-unknown = "static graphs only"
)");
  EXPECT_THAT(config.excludes, ElementsAre("old/*"));
  EXPECT_THAT(config.include_paths, ElementsAre("inc"));
  EXPECT_THAT(config.macros, ElementsAre("A", "B=1"));
  EXPECT_THAT(config.chips, ElementsAre("Ascend950"));
  EXPECT_EQ(config.of("Pad").family, "pad");
  EXPECT_EQ(config.of("Pad").allowances.at(0).reason, "static graphs only");
  EXPECT_EQ(config.of("Pad").allowances.at(0).line, 7);
  EXPECT_TRUE(config.of("Tile").allowances.empty());
}

TEST(Config, NamesTheLineAndTheNearestName) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\nexclude = []", "t:2: unknown key 'exclude'; did you mean 'excludes'?"},
           {"[operators.A]\nfamilly = 'x'", "t:2: unknown key 'familly' in 'A'; did you mean 'family'?"},
           {"[operators.A]\n\nallow.sond = 'x'", "t:3: unknown law 'sond'; did you mean 'sound'?"},
           {"[operators.A]\nallow.sound = ' '", "t:2: the allowance of 'sound' needs a reason"},
           {"[operators.A]\nallow = ['sound']", "t:2: write each allowance as"},
           {"macros = ['-DA']", "t:1: '-DA' is no macro"},
           {"chips = [910]", "t:1: 'chips' must be text in quotes"},
           {"\nchips = [", "t:2: "}}) {
    EXPECT_THAT(error_of([&] { config::parse_config("t", text); }), HasSubstr(message));
  }
}

TEST(Config, AnOperatorsSettingsConcernItAlone) {
  const config::Config allowing = config::parse_config("t", "operators.A.allow.sound = 'why'");
  EXPECT_FALSE(config::treats_alike({}, allowing, "A"));
  EXPECT_TRUE(config::treats_alike({}, allowing, "B"));
  EXPECT_TRUE(
      config::treats_alike(config::parse_config("t", "operators.A.allow.sound = 'reworded'"), allowing, "A"));
  EXPECT_FALSE(config::treats_alike({}, config::parse_config("t", "macros = ['X']"), "B"));
}

Finding sample_entry(const std::string& op) {
  return {.id = "id" + op,
          .op = op,
          .source = "a b/源.cpp",
          .cause = parse_cause(Law::sound, "y"),
          .severity = Severity::warning,
          .witness = op + "(mode=\"a\\\"b\")",
          .twin = op + "()"};
}

TEST(BaselineFile, KeepsAnyTextAndSortsItsEntries) {
  for (const char* reason :
       {"it's \"so\"", "a\\b", "two\nlines\r\n<<<<<<< x\t", "原因 \x01", "'''", "\u2028"}) {
    Finding first = sample_entry("A");
    first.reason = reason;
    const Finding second = sample_entry("B");
    const std::string text = to_text({second, first, second});
    EXPECT_THAT(parse_baseline("b", text), ElementsAre(first, second)) << text;
  }
}

TEST(BaselineFile, IsRefusedWhereverItIsCut) {
  const std::string text = to_text({sample_entry("A"), sample_entry("B")});
  for (std::size_t size = 0; size + 1 < text.size(); ++size)
    ASSERT_THAT(error_of([&] { parse_baseline("b", text.substr(0, size)); }), testing::StartsWith("b:"))
        << size;
}

TEST(BaselineFile, NamesTheLineOfEachFault) {
  const auto with = [](const std::string& from, const std::string& to) {
    std::string text = to_text({sample_entry("A")});
    text.replace(text.find(from), from.size(), to);
    return error_of([&] { parse_baseline("b", text); });
  };
  EXPECT_EQ(with("op =", "<<<<<<< HEAD\nop ="), "b:6: a merge conflict is not resolved here");
  EXPECT_EQ(with("version = 2", "version = 3"), "b:3: baseline version 3 needs a newer infercheck");
  EXPECT_EQ(with("op =", "reson = 'x'\nop ="),
            "b:6: unknown key 'reson' in 'finding'; did you mean 'reason'?");
  EXPECT_EQ(with("op = 'A'\n", ""), "b:5: this entry has no 'op'");
  EXPECT_EQ(with("[end]", "[end]\nreason = 'x'"), "b:16: 'reason' belongs to no entry");
  EXPECT_THAT(with("op =", "reason = '\uFFFD'\nop ="), HasSubstr("b:6: this reason is not UTF-8"));
}

TEST(BaselineFile, AnAmendmentKeepsWhatWasWrittenMeanwhile) {
  Baseline now{sample_entry("Escalated"), sample_entry("Fixed"), sample_entry("Other")};
  Finding escalated = now[0];
  escalated.severity = Severity::error;
  Amendment amendment;
  amendment.add(escalated);
  amendment.drop(now[1]);
  escalated.reason = now[0].reason = "typed during the run";
  EXPECT_THAT(amendment.applied_to(now), ElementsAre(escalated, now[2]));
}

std::vector<std::string> read_list(std::string_view content) {
  return parse_file_list("list", content, [](const std::string& path) { return path == "is {here}"; });
}

TEST(FileList, RefusesWhatNamesNoFile) {
  for (const char* line : {R"({"filename":"a.cpp"})", "['a.cpp']", "fatal: bad revision", "Not Found",
                           " a.cpp | 2 +-", "<html>", "ops/{a => b}/a.cpp", "ops/*.cpp"})
    EXPECT_THAT(error_of([&] { read_list(std::string("b.cpp\n") + line); }), HasSubstr("is no path")) << line;
  EXPECT_THAT(read_list("is {here}\nLICENSE\ndocs/a b.md"),
              IsSupersetOf({"is {here}", "LICENSE", "docs/a b.md"}));
}

TEST(Shards, KeepAnOperatorWhateverTheOthersAreAndShareThemOut) {
  std::array<int, 3> sizes{};
  for (int number = 0; number < 300; ++number) {
    for (std::size_t index = 1; index <= 3; ++index)
      sizes[index - 1] += is_in_shard("Op" + std::to_string(number), {index, 3}) ? 1 : 0;
  }
  EXPECT_EQ(sizes[0] + sizes[1] + sizes[2], 300);
  EXPECT_THAT(sizes, testing::Each(testing::Gt(70)));
  // Corpora are kept by shard, so this must not change between releases.
  EXPECT_TRUE(is_in_shard("A", {1, 2}) && is_in_shard("B", {2, 2}));
}

TEST(FileList, ReadsWhatGitAndPeopleWrite) {
  using namespace std::string_literals;
  EXPECT_THAT(read_list("a.cpp\r\n\r\n  b c.h \r\n"), IsSupersetOf({"a.cpp", "b c.h"}));
  EXPECT_THAT(read_list("R100\told.h\tnew.h\n"), IsSupersetOf({"old.h", "new.h"}));
  EXPECT_THAT(read_list("\"\\346\\272\\220\\t\\\".h\"\n"), Contains("源\t\".h"));
  EXPECT_THAT(read_list("a\nb.h\0c.h\0"s), IsSupersetOf({"a\nb.h", "c.h"}));
  EXPECT_THAT(read_list(" M ops\\a.h b.h"), IsSupersetOf({"ops/a.h", "b.h"}));
  EXPECT_THAT(read_list(R"(["a.h", "b.h"])"), IsSupersetOf({"a.h", "b.h"}));
  EXPECT_THAT(read_list("\n \n"), testing::IsEmpty());
}

TEST(Shards, AreCountedFromOne) {
  EXPECT_EQ(parse_shard("2/3").index, 2U);
  for (const char* text : {"0/2", "3/2", "1", "1/", "/2", "-1/2", "1/2x", "1/99999999999999999999"})
    EXPECT_THAT(error_of([&] { parse_shard(text); }), HasSubstr("a shard is I/N")) << text;
}

TEST(Shards, MustMakeUpExactlyOneRun) {
  const auto shard = [](std::size_t index, const std::string& plan = "p", std::uint64_t seed = 1) {
    return ShardReport{std::to_string(index) + ".json",
                       {.seed = seed, .shard = label_shard({index, 2}, plan)}};
  };
  const auto merging = [](const std::vector<ShardReport>& reports) {
    return error_of([&] { merge_shards(reports); });
  };
  EXPECT_EQ(merging({shard(2), shard(1)}), "no error");
  EXPECT_EQ(merging({shard(1)}), "there is no report of shard 2/2");
  EXPECT_THAT(merging({shard(1), shard(2), shard(2)}), HasSubstr("are both shard 2"));
  EXPECT_THAT(merging({shard(1), shard(2, "q")}), HasSubstr("different runs"));
  EXPECT_THAT(merging({shard(1), shard(2, "p", 2)}), HasSubstr("different runs"));
  EXPECT_THAT(merging({shard(1), {"whole.json", {}}}), HasSubstr("whole.json is no shard's report"));
}

}  // namespace
}  // namespace infercheck::gate
