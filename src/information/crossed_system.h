// A Gaussian system whose border is too wide for gaussian/factorisation.h,
// which treats each level as meeting every column of it. Here one factor is
// eliminated through the cells that it has, and the others are dense.
#ifndef HGIBBS_INFORMATION_CROSSED_SYSTEM_H
#define HGIBBS_INFORMATION_CROSSED_SYSTEM_H

#include "gaussian/factorisation.h"

namespace hgibbs {

// Its functions are those of Factorisation.
class CrossedSystem {
 public:
  // The group has one tier, and the coefficients end its border.
  CrossedSystem(const Design& design, const double* weights,
                const Group& group);

  void set_linear_term(const Effects& h);
  double factorise(const EffectPrior& prior, double sigma);
  void from_standard(Effects& x) const;

 private:
  struct Level {
    Matrix own;                  // its cross-products with itself
    std::vector<Index> columns;  // of the border, that it meets; rising
    Matrix products;  // by those and then the linear term; a column per effect
    Matrix root;      // of its precision
    Matrix solved;    // products root^-T
  };

  double add_border_prior(const EffectPrior& prior);
  bool eliminate(Level& level, const Matrix& precision, double scale);

  std::vector<Factor> factors_;
  Group group_;
  std::vector<Index> first_;  // each border factor's first column
  std::vector<Level> levels_;
  Matrix products_;  // of the border
  Vector border_linear_;
  Matrix root_;
  Vector solved_;
};

}  // namespace hgibbs

#endif
