#include <fmt/format.h>
#include <tao/pegtl.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "cases/format/read_look.hpp"
#include "cases/scene/limits.hpp"

namespace fogcheck {
namespace {

using enum Formula::Op;
using Input = Formula::Input;
using Value = std::uint8_t;

/// In the order of Formula::Input.
constexpr std::string_view input_names[] = {"x",        "y",  "z",       "clip_z",   "clip_w",
                                            "ox",       "oy", "oz",      "camera_x", "camera_y",
                                            "camera_z", "c",  "density", "start",    "end"};

/// Adds operations to a formula. GLSL's larger functions are made of the few that it has.
class Builder {
 public:
  Formula formula;

  Value add(Formula::Operation operation) {
    if (formula.operations.size() == Formula::most_operations)
      throw InputError(fmt::format("the formula has more operations than the limit of {}.", Formula::most_operations));
    formula.operations.push_back(operation);
    return static_cast<Value>(formula.operations.size() - 1);
  }
  Value apply(Formula::Op op, Value first, Value second = 0) { return add({op, first, second}); }
  Value number(double value) { return add({.number = value}); }

  Value negate(Value a) {
    const auto known = formula.operations[a];
    return known.op == Number ? number(-known.number) : apply(Negate, a);
  }
  Value subtract(Value a, Value b) { return apply(Add, a, negate(b)); }

  Value clamp(Value a, Value low, Value high) { return apply(Min, apply(Max, a, low), high); }

  Value mix(Value a, Value b, Value share) {
    const auto first = apply(Multiply, a, subtract(number(1), share));
    return apply(Add, first, apply(Multiply, b, share));
  }

  Value smoothstep(Value from, Value to, Value a) {
    const auto part = subtract(a, from);
    return apply(Hermite, apply(Divide, part, subtract(to, from)));
  }

  /// A small whole power is a product, and so has a value for a negative base too.
  Value power(Value base, Value exponent) {
    constexpr double largest_product = 16;
    const auto known = formula.operations[exponent];
    if (known.op != Number || known.number != std::round(known.number) || std::abs(known.number) > largest_product)
      return apply(Power, base, exponent);
    const auto product = whole_power(base, static_cast<int>(std::abs(known.number)));
    return known.number < 0 ? apply(Divide, number(1), product) : product;
  }

 private:
  Value whole_power(Value base, int exponent) {
    if (exponent == 0) return number(1);
    if (exponent == 1) return apply(Multiply, base, number(1));
    const auto even = apply(Square, exponent < 4 ? base : whole_power(base, exponent / 2));
    return exponent % 2 == 0 ? even : apply(Multiply, even, base);
  }
};

struct Function {
  std::string_view name;
  std::size_t arguments;
  Value (*build)(Builder&, const Value*);
};

template <Formula::Op op>
Value unary(Builder& b, const Value* v) {
  return b.apply(op, v[0]);
}
template <Formula::Op op>
Value binary(Builder& b, const Value* v) {
  return b.apply(op, v[0], v[1]);
}
Value difference(Builder& b, const Value* v) { return b.subtract(v[0], v[1]); }
Value negative(Builder& b, const Value* v) { return b.negate(v[0]); }
Value power(Builder& b, const Value* v) { return b.power(v[0], v[1]); }

constexpr Function functions[] = {
    {"abs", 1, unary<Abs>},
    {"min", 2, binary<Min>},
    {"max", 2, binary<Max>},
    {"clamp", 3, [](Builder& b, const Value* v) { return b.clamp(v[0], v[1], v[2]); }},
    {"mix", 3, [](Builder& b, const Value* v) { return b.mix(v[0], v[1], v[2]); }},
    {"smoothstep", 3, [](Builder& b, const Value* v) { return b.smoothstep(v[0], v[1], v[2]); }},
    {"sqrt", 1, unary<Sqrt>},
    {"pow", 2, power},
    {"exp", 1, unary<Exp>},
    {"exp2", 1,
     [](Builder& b, const Value* v) { return b.apply(Exp, b.apply(Multiply, v[0], b.number(std::numbers::ln2))); }},
    {"log", 1, unary<Log>}};

struct Parser {
  struct Word {
    std::string_view text;
    std::size_t values_before;
  };

  std::string_view text;
  Input last;
  Builder builder = {};
  std::vector<Value> values = {};
  std::vector<Word> words = {};

  [[noreturn]] void fail(const char* at, const std::string& message) const {
    const auto column = static_cast<std::size_t>(at - text.data());
    std::string line(text);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    throw InputError(
        fmt::format("at character {}: {}\n    {}\n    {:>{}}", column + 1, message, line, '^', column + 1));
  }

  void reduce(std::size_t count, Value (*build)(Builder&, const Value*)) {
    const auto result = build(builder, &values[values.size() - count]);
    values.resize(values.size() - count);
    values.push_back(result);
  }

  void read_number(std::string_view digits) {
    double value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc() ||
        value > std::numeric_limits<float>::max())
      fail(digits.data(), "this number does not fit a float.");
    values.push_back(builder.number(value));
  }

  void read_input() {
    const auto name = words.back().text;
    words.pop_back();
    const std::vector known(input_names, input_names + static_cast<std::size_t>(last) + 1);
    const auto index = std::ranges::find(input_names, name) - input_names;
    if (index >= std::ssize(known))
      fail(name.data(), index < std::ssize(input_names)
                            ? fmt::format("\"{}\" can be used in a factor, and not in the distance.", name)
                            : fmt::format("unknown name \"{}\". {}", name, suggestion(name, known)));
    values.push_back(builder.add({.op = Read, .input = static_cast<Input>(index)}));
  }

  void call() {
    const auto [name, values_before] = words.back();
    words.pop_back();
    const auto* function = std::ranges::find(functions, name, &Function::name);
    if (function == std::end(functions)) {
      std::vector<std::string_view> known;
      for (const auto& one : functions) known.push_back(one.name);
      fail(name.data(), fmt::format("unknown function \"{}\". {}", name, suggestion(name, known)));
    }
    if (const auto given = values.size() - values_before; given != function->arguments)
      fail(name.data(), fmt::format("{} takes {} argument{}, and has {}.", name, function->arguments,
                                    function->arguments == 1 ? "" : "s", given));
    reduce(function->arguments, function->build);
  }
};

namespace grammar {
using namespace tao::pegtl;

// Each of these matches where nothing else does, and its action names the mistake.
struct no_value : success {};
struct no_closing : success {};
struct no_end : success {};

struct blanks : star<space> {};
template <char c>
struct sign : seq<one<c>, blanks> {};
struct sum;
struct signed_value;

struct digits : seq<sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct closing : sor<sign<')'>, no_closing> {};
struct word : identifier {};
struct arguments : seq<sign<'('>, list<sum, sign<','>>, closing> {};
struct input : success {};
struct value : sor<seq<digits, opt<one<'f'>>, blanks>, seq<word, blanks, sor<arguments, input>>,
                   seq<sign<'('>, sum, closing>, no_value> {};
struct raised : seq<sign<'^'>, signed_value> {};
struct negated : seq<sign<'-'>, signed_value> {};
struct signed_value : sor<negated, seq<opt<sign<'+'>>, value, opt<raised>>> {};
struct times : seq<sign<'*'>, signed_value> {};
struct over : seq<sign<'/'>, signed_value> {};
struct product : seq<signed_value, star<sor<times, over>>> {};
struct added : seq<sign<'+'>, product> {};
struct taken : seq<sign<'-'>, product> {};
struct sum : seq<product, star<sor<added, taken>>> {};
struct whole : seq<blanks, sum, sor<eof, no_end>> {};

template <class Rule>
struct action {
  template <class Matched>
  static void apply(const Matched& in, Parser& parser) {
    const auto is = []<class Other>(Other) { return std::is_same_v<Rule, Other>; };
    if (is(no_value())) parser.fail(in.begin(), "expected a number, a name or \"(\".");
    if (is(no_closing())) parser.fail(in.begin(), "expected \")\", or one of + - * / ^.");
    if (is(no_end())) parser.fail(in.begin(), "expected the end of the formula, or one of + - * / ^.");
    if (is(digits())) parser.read_number(in.string_view());
    if (is(word())) parser.words.push_back({in.string_view(), parser.values.size()});
    if (is(input())) parser.read_input();
    if (is(arguments())) parser.call();
    if (is(negated())) parser.reduce(1, negative);
    if (is(raised())) parser.reduce(2, power);
    if (is(times())) parser.reduce(2, binary<Multiply>);
    if (is(over())) parser.reduce(2, binary<Divide>);
    if (is(added())) parser.reduce(2, binary<Add>);
    if (is(taken())) parser.reduce(2, difference);
  }
};

}  // namespace grammar
}  // namespace

Formula parse_formula(std::string_view text, Input last) {
  if (text.size() > limits::formula_length)
    throw InputError(fmt::format("the formula is longer than the limit of {} characters.", limits::formula_length));
  Parser parser{text, last};
  std::ptrdiff_t depth = 0;
  for (const auto& c : text)
    if (depth += (c == '(') - (c == ')'); std::cmp_greater(depth, limits::nesting))
      parser.fail(&c, fmt::format("brackets are nested deeper than the limit of {}.", limits::nesting));
  tao::pegtl::parse<grammar::whole, grammar::action>(tao::pegtl::memory_input(text, ""), parser);
  return std::move(parser.builder.formula);
}

}  // namespace fogcheck
