#include "blocks/compiled.h"

#include <string>

#include "distributions/scalar.h"
#include "random/normal.h"

namespace hgibbs {
namespace {

inline void require_scalar(const char* name, const Domain& domain, double x) {
  if (domain.holds(x)) return;
  const double copy = x;  // so that x itself can stay in a register
  refuse_value(name, domain, copy);
}

const Distribution& find_matching(const char* name, const Input& value,
                                  std::initializer_list<Input> parameters) {
  const Distribution& found = find_distribution(name);
  if (parameters.size() != found.parameters.size() || value.size() < 1) {
    throw Refusal("`" + std::string(name) + "` needs a value and " +
                  std::to_string(found.parameters.size()) + " parameters.");
  }
  return found;
}

class Library final : public Distributions {
 public:
  // Without a generator, only the const members may be called.
  Library(Workspace& workspace, Rng* rng) : workspace_(workspace), rng_(rng) {}

  double uniform() override { return rng_->uniform(); }

  double normal(double mean, double sd) override {
    require_scalar("mean", domain::kFinite, mean);
    require_scalar("sd", domain::kPositive, sd);
    return mean + sd * standard_normal(*rng_);
  }

  double gamma(double shape, double rate) override {
    require_scalar("shape", domain::kPositive, shape);
    require_scalar("rate", domain::kPositive, rate);
    return draw_gamma(shape, rate, *rng_);
  }

  double beta(double shape1, double shape2) override {
    require_scalar("shape1", domain::kPositive, shape1);
    require_scalar("shape2", domain::kPositive, shape2);
    return draw_beta(shape1, shape2, *rng_);
  }

  Index categorical(const Input& prob) override {
    return draw_category(prob, workspace_.numbers, *rng_);
  }

  Index categorical_log(const Input& log_prob) override {
    return draw_category_log(log_prob, workspace_.numbers, *rng_);
  }

  void draw(const char* name, Output value,
            std::initializer_list<Input> parameters) override {
    find_matching(name, value, parameters)
        .draw(parameters.begin(), value, workspace_, *rng_);
  }

  double log_density(const char* name, Input value,
                     std::initializer_list<Input> parameters) const override {
    return find_matching(name, value, parameters)
        .log_density(parameters.begin(), value, workspace_);
  }

 private:
  Workspace& workspace_;
  Rng* rng_;
};

}  // namespace

void draw_compiled(const detail::CompiledBlock& block, const Input* arguments,
                   const Output& value, Workspace& workspace, Rng& rng) {
  Library library(workspace, &rng);
  block.call_draw(block.draw, library, value, arguments);
}

double compiled_log_density(const detail::CompiledBlock& block,
                            const Input* arguments, const Input& value,
                            Workspace& workspace) {
  const Library library(workspace, nullptr);
  return block.call_log_density(block.log_density, library, value, arguments);
}

}  // namespace hgibbs
