// The causes that several failures share, and whether the run bears one out. One flat colour fits many by chance.
#pragma once

#include "reference/findings/docket.hpp"

namespace fogcheck {

/// With fewer failures than this, the run may not have tried a bug's conditions in enough company.
inline constexpr std::size_t enough_failures = 24;

struct Candidate {
  Cause cause;
  std::vector<const Lead*> leads;
  Objections objections = {};

  /// Those that are still wanted, one for each failure, the most telling first.
  [[nodiscard]] std::vector<const Lead*> wanted(const Docket& docket) const;

  /// The fit that stood for them all may have been to a picture that another bug has taken since.
  void centre_on(std::vector<const Lead*> left);
};

/// Sorts the leads from `first` on into candidates.
void gather(const Docket& docket, std::size_t first, std::deque<Candidate>& candidates);

std::vector<Facts> facts_of(const std::vector<const Lead*>& leads);
std::vector<const Lead*> meeting(const When& when, std::vector<const Lead*> leads);

/// What most of these pictures are best described by, and most of the `further` ones that were drawn to test that.
std::optional<Cause> description_of(const Docket& docket, const std::vector<const Lead*>& leads,
                                    const std::vector<std::shared_ptr<Trial>>& further);

/// Whether a plain fact backs the cause, such as a wrong answer, or too many colours for chance. A fixed colour must
/// have been seen where several were set.
bool is_convincing(const Docket& docket, const std::vector<const Lead*>& leads);

/// Whether it would be convincing if it held with other numbers for fog.
bool can_be_confirmed(const Docket& docket, const std::vector<const Lead*>& leads);

/// Whether no other named cause fits them all.
bool has_no_rival(const Docket& docket, const std::vector<const Lead*>& leads);

/// A wrong law that fits few of the wrong pictures that it would touch is a piece of some other law, unless a second
/// bug accounts for the rest.
bool accounts_for_enough(const Docket& docket, const Cause& cause, const When& when, std::size_t fitting);

}  // namespace fogcheck
