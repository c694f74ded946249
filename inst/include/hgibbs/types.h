// The types that pass between hgibbs and a compiled block. Include <hgibbs.h>.
#ifndef HGIBBS_TYPES_H
#define HGIBBS_TYPES_H

#include <cstddef>
#include <initializer_list>

namespace hgibbs {

using Index = std::ptrdiff_t;

// A vector is one column.
struct Shape {
  Index rows = 0;
  Index columns = 1;
  bool is_matrix = false;

  Index size() const { return rows * columns; }
};

// Numbers that someone else owns, stored by column and indexed from zero.
template <class Number>
class View {
 public:
  View() = default;
  View(Number* data, Shape shape) : data_(data), shape_(shape) {}
  View(Number* data, Index size) : View(data, Shape{size, 1, false}) {}
  View(Number& scalar) : View(&scalar, 1) {}
  template <class Other>
  View(const View<Other>& other) : View(other.begin(), other.shape()) {}

  Shape shape() const { return shape_; }
  Index size() const { return shape_.size(); }
  Index rows() const { return shape_.rows; }
  Index columns() const { return shape_.columns; }

  Number* begin() const { return data_; }
  Number* end() const { return data_ + size(); }
  Number& operator[](Index i) const { return data_[i]; }
  Number& operator()(Index i, Index j) const { return data_[i + j * rows()]; }

 private:
  Number* data_ = nullptr;
  Shape shape_;
};

using Input = View<const double>;
using Output = View<double>;

// The distributions of gibbs(), with the same parameters, on the chain's own
// generator. An invalid parameter ends the run with an error that names it.
class Distributions {
 public:
  virtual double uniform() = 0;  // strictly inside (0, 1)
  virtual double normal(double mean, double sd) = 0;
  virtual double gamma(double shape, double rate) = 0;
  virtual double beta(double shape1, double shape2) = 0;
  // From 1 to K. The weights need not be normalised.
  virtual Index categorical(const Input& prob) = 0;
  virtual Index categorical_log(const Input& log_prob) = 0;

  // Any distribution of gibbs(), for a whole vector or matrix, with all its
  // parameters in order: draw("inv_wishart", value, {df, scale}). The second
  // forms are named "multi_normal_precision" and "categorical_log".
  virtual void draw(const char* name, Output value,
                    std::initializer_list<Input> parameters) = 0;
  virtual double log_density(const char* name, Input value,
                             std::initializer_list<Input> parameters) const = 0;

 protected:
  ~Distributions() = default;
};

namespace detail {

// Raised with any change to this file, so that a stale block is refused.
constexpr int kVersion = 1;

struct CompiledBlock {
  using Function = void (*)();

  int version;
  int argument_count;
  Function draw;
  Function log_density;  // may be null
  // These give the two functions their types back.
  void (*call_draw)(Function, Distributions&, Output, const Input*);
  double (*call_log_density)(Function, const Distributions&, Input,
                             const Input*);
};

}  // namespace detail
}  // namespace hgibbs

#endif
