#include "glm/pilot.h"

#include "glm/row_moments.h"
#include "glm/sweep_kernel.h"
#include "glmm/family_parameters.h"
#include "glmm/latent_kernel.h"

namespace hgibbs {
namespace {

constexpr int kMostClimbs = 30;
constexpr int kMostShortRuns = 30;
constexpr std::int64_t kShortRun = 8;
constexpr std::int64_t kMiddleRun = 36;
constexpr std::int64_t kLongRun = 72;

// Has the mean moved much further than the chain's own steps explain?
bool has_drifted(const Persistence& before, const Persistence& after) {
  for (Index j = 0; j < length(after.mean()); ++j) {
    if (square(after.mean()[j] - before.mean()[j]) >
        25 * after.mean_squared_jump(j))
      return true;
  }
  return false;
}

// Over a long stretch of eta a likelihood is far from Gaussian, and over a
// shorter one it is skewed. Each loose coefficient costs a pass over the rows,
// so only so many of the skewed count.
std::vector<Index> furthest_reaching(const Values& reaches) {
  constexpr double kLong = 3;
  constexpr double kShort = 0.65;
  // With few events, the intercept falls as an sd grows, which no stand-in
  // sees.
  constexpr double kShortForFirst = 0.12;
  constexpr Index kMostSkewed = 24;
  std::vector<Index> loose;
  for (Index j = 0; j < length(reaches); ++j) {
    const Index rank = std::count_if(reaches.begin(), reaches.end(),
                                     [&](double x) { return x > reaches[j]; });
    const double limit = rank < kMostSkewed ? kShort : kLong;
    if (reaches[j] > (j == 0 ? kShortForFirst : limit)) loose.push_back(j);
  }
  return loose;
}

// The sampler under one stand-in.
struct Stage {
  Stage(const Likelihood& likelihood, const Plan& plan, const Pilot& pilot)
      : data(likelihood, plan,
             {pilot.linear.data(), pilot.weights.data(), pilot.loose, {}}),
        kernel(data, plan) {}

  SweepKernel::Scratch scratch_at(const State& state) const {
    SweepKernel::Scratch scratch = kernel.make_scratch(data);
    scratch.rows->refresh(state);
    return scratch;
  }

  GlmData data;
  SweepKernel kernel;
};

class PilotRun {
 public:
  PilotRun(const Likelihood& likelihood, const Plan& plan, State start,
           const AfterPilotStep& after_step)
      : likelihood_(likelihood),
        model_(likelihood.model),
        plan_(plan),
        after_step_(after_step),
        state_(std::move(start)),
        pilot_{Values(model_.design.rows), Values(model_.design.rows), {}, {}} {
  }

  Pilot run() {
    climb_to_mode();
    find_loose();
    Persistence before = sample(kShortRun);
    for (int i = 0; i < kMostShortRuns; ++i) {
      // As sigma falls, levels that lag are left in the heavy tails.
      if (likelihood_.peaks_at_response()) climb_to_mode();
      const Persistence after = sample(kShortRun);
      if (!has_drifted(before, after)) break;
      before = after;
      sweeps_planned_ += kShortRun;
    }
    sample(kMiddleRun);
    find_loose();
    sample(kLongRun);
    tuning_->scale_rounds = 0;  // until a chain finds that it mixes slowly
    Archive archive;
    archive(*tuning_);
    pilot_.tuning = archive.values();
    after_step_(1);
    return std::move(pilot_);
  }

 private:
  // Its cross-products take several passes over the rows, so it is kept until
  // the stand-in changes.
  Stage& stage() {
    if (!stage_) stage_.emplace(likelihood_, plan_, pilot_);
    return *stage_;
  }

  void refit(const RowMoments& moments) {
    stage_.reset();
    moments.fit(pilot_.linear, pilot_.weights);
  }

  void report() const { after_step_(sweeps_done_ / (sweeps_planned_ + 1)); }

  void climb_to_mode() {
    Values own(family_value_count(model_));
    family_values(model_, state_[model_.coordinates_block()], own.data());
    Values eta(model_.design.rows);
    likelihood_.find_eta(state_, 0, length(eta), eta.data());
    const double small_gain =
        1 + 1e-3 * static_cast<double>(model_.design.rows);
    double gain = HUGE_VAL;
    for (int i = 0;; ++i) {
      refit_at(eta, {own.data(), length(own)});
      if (i == kMostClimbs || gain < small_gain) return;
      gain = climb_once(eta);
      report();
    }
  }

  void refit_at(const Values& eta, FamilyValues own) {
    RowMoments here(likelihood_, 4);
    here.add(eta, own, pilot_.weights);
    refit(here);
  }

  double climb_once(Values& eta) {
    SweepKernel::Scratch scratch = stage().scratch_at(state_);
    double gain = 0;
    for (SweepKernel::GroupScratch& group : scratch.groups) {
      group.moves.enter(state_);
      gain += group.moves.climb();
    }
    eta = scratch.rows->eta();
    return gain;
  }

  // The factorisation is triangular, so a direction that the data leave open,
  // such as a level without events, is one standard value.
  void find_loose() {
    SweepKernel::Scratch scratch = stage().scratch_at(state_);
    GroupMoves& moves = scratch.groups.front().moves;
    moves.enter(state_);
    Values reaches;
    for (Index j = 0; j < length(state_[kCoefficients]); ++j) {
      reaches.push_back(moves.reach_of(j));
      report();
    }
    stage().data.stand_in.loose = pilot_.loose = furthest_reaching(reaches);
  }

  // Gives the coordinates' course, after the first jump to the new stand-in.
  Persistence sample(std::int64_t sweeps) {
    RowMoments moments(likelihood_, sweeps == kShortRun ? 8 : HUGE_VAL);
    Persistence course = sweep(sweeps, moments);
    refit(moments);
    return course;
  }

  Persistence sweep(std::int64_t sweeps, RowMoments& moments) {
    const GlmData& data = stage().data;
    SweepKernel::Scratch scratch = stage().scratch_at(state_);
    if (!tuning_) tuning_ = stage().kernel.make_tuning(data);
    tuning_->scale_rounds = 1;
    Persistence course;
    LatentKernel::Scratch none;
    for (std::int64_t done = 1; done <= sweeps; ++done) {
      LatentKernel::step(model_, state_, {}, none, rng_);
      SweepKernel::sweep(data, state_, *tuning_, scratch, rng_);
      SweepKernel::adapt(data, state_, *tuning_, scratch, {done, sweeps});
      ++sweeps_done_;
      report();
      if (done <= 2) continue;
      scratch.rows->update_rows(state_);
      moments.add(scratch.rows->eta(), scratch.rows->own(), pilot_.weights);
      course.add(state_[model_.coordinates_block()]);
    }
    return course;
  }

  const Likelihood& likelihood_;
  const Model& model_;
  const Plan& plan_;
  const AfterPilotStep& after_step_;
  State state_;
  Pilot pilot_;
  std::optional<Stage> stage_;
  std::optional<SweepKernel::Tuning> tuning_;
  double sweeps_done_ = 0;
  double sweeps_planned_ = 2 * kShortRun + kMiddleRun + kLongRun;
  Rng rng_{{0x243F6A8885A308D3, 0x13198A2E03707344, 0xA4093822299F31D0,
            0x082EFA98EC4E6C89}};  // pi
};

}  // namespace

Pilot run_pilot(const Likelihood& likelihood, const Plan& plan, State start,
                const AfterPilotStep& after_step) {
  return PilotRun(likelihood, plan, std::move(start), after_step).run();
}

}  // namespace hgibbs
