// Faces that share an edge leave no gap along it (GL 2.1 section 3.5.1).
#pragma once

#include <span>

#include "reference/raster/coverage.hpp"

namespace fogcheck {

/// Finds the sheets among the faces that may cover one pixel: sets of which one face or another must.
class SheetFinder {
 public:
  explicit SheetFinder(const Geometry& geometry) : geometry_(geometry) {}

  /// Gives each sheet's layers a mark of their own, from 0, and returns how many marks that took.
  int mark_sheets(std::span<Layer> layers, Point centre);

 private:
  struct Face {
    std::size_t root = 0;
    bool leaks = false;  ///< An edge with no face beyond it may pass the pixel's centre.
    bool may_overlap = false;
    int holder = -1;  ///< For a root: a layer that holds the centre when nothing strays.
    int mark = no_mark;
  };

  std::size_t root_of(std::size_t index);
  void look_at_edges(std::span<const Layer> layers, std::size_t index, Point centre);

  void look_at_folds(std::span<const Layer> layers, Point centre);

  const Geometry& geometry_;
  std::vector<Face> faces_;
};

}  // namespace fogcheck
