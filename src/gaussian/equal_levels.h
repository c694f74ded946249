// One factor alone, with one effect for each level. Levels of equal weight,
// such as groups of equal size, then share their work: a marginal density costs
// a step for each class of them, however many levels there are.
#ifndef HGIBBS_GAUSSIAN_EQUAL_LEVELS_H
#define HGIBBS_GAUSSIAN_EQUAL_LEVELS_H

#include "gaussian/cross_product.h"

namespace hgibbs {

class EqualLevels {
 public:
  EqualLevels() = default;
  // From the factor's product with itself. It is left empty if the classes are
  // too many to save time.
  explicit EqualLevels(const CrossProduct& own);

  Index classes() const { return length(classes_); }

  // Sums the squares of the linear term within each class.
  void sum_squares(const Values& h, Values& squares) const;
  // As the vector kernel of that name, with those sums for the linear term.
  double eliminate(double root, const Values& squares, double& update) const;

 private:
  struct Class {
    double weight;
    Index first;  // in order_
    Index end;
  };

  Codes order_;
  std::vector<Class> classes_;
};

}  // namespace hgibbs

#endif
