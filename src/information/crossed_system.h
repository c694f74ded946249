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
    std::vector<Index> columns;  // of the border, that it meets
    Values products;             // with those, width x columns
    Matrix root;                 // of its precision
    Matrix solved;               // root^-1 (products, linear term)
  };

  double add_border_prior(const EffectPrior& prior);
  bool eliminate(Index j, const Matrix& precision, double scale);

  std::vector<Factor> factors_;
  Group group_;
  std::vector<Index> first_;  // each border factor's first column
  std::vector<Level> levels_;
  Matrix products_;  // of the border
  Values tier_linear_;
  Vector border_linear_;
  Matrix root_;
  Vector solved_;
};

}  // namespace hgibbs

#endif
