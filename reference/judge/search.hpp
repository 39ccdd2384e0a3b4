// Finds a law for each group of draws such that together they explain a whole picture.
//
// It proposes the first choice that no witness refutes, and only then compares the whole picture. That either bears the
// choice out or gives new witnesses, so a wrong hypothesis seldom costs more than a few pixels.
#pragma once

#include <set>

#include "cases/scene/case.hpp"
#include "reference/judge/compare.hpp"

namespace fogcheck {

/// Whether an expected pixel is within the one code that it is granted of what the solver's hypothesis allows.
bool is_met(const Fragments& fragments, Solver& solver, const ExpectedPixel& expected);

/// A few pixels from all over the draws. A wrong law is usually wrong over an area.
std::vector<Witness> first_witnesses(const Fragments& fragments);

class Search {
 public:
  using Filter = std::function<bool(const Law&)>;

  /// Whether draws that overlap may follow different models.
  enum class Mixtures : std::uint8_t { Some, None };

  /// Witnesses that it finds are added to those given. With none given, only `expect` has to be met.
  Search(Comparison comparison, const Candidates& candidates, std::vector<Witness>* witnesses,
         std::vector<ExpectedPixel> expect = {}, Mixtures mixtures = Mixtures::Some);

  std::optional<Choice> find(const Filter& admits);
  std::optional<Choice> find_any();
  /// One that earns no warning, if there is such a one.
  std::optional<Choice> find_best();

 private:
  using Constraint = std::variant<Witness, const ExpectedPixel*>;

  /// How a law has fared with the constraints that its group alone decides.
  struct Record {
    std::size_t met = 0;
    bool is_refuted = false;
  };

  void add(const Constraint& constraint);
  bool meets(std::span<const Constraint> constraints, const Choice& choice);
  bool meets_own(std::size_t group, std::size_t law, Choice& choice);
  bool meets_shared(const Choice& choice);
  std::optional<Choice> propose(const Filter& admits, int& budget);
  bool extend(Choice& choice, std::size_t group, int& budget);

  Comparison comparison_;
  const Candidates& candidates_;
  std::vector<Witness>* witnesses_;
  std::vector<ExpectedPixel> expect_;
  Mixtures mixtures_;
  Inspector inspector_;
  std::vector<Constraint> background_;
  std::vector<std::vector<Constraint>> own_;     ///< By the one group that decides them.
  std::vector<std::vector<Constraint>> shared_;  ///< By the last of the groups that decide them.
  std::vector<std::vector<Record>> records_;
  std::vector<std::vector<std::size_t>> viable_;
  std::set<Choice> borne_out_;
};

}  // namespace fogcheck
