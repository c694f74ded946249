#include "glm/sweep_kernel.h"

namespace hgibbs {
namespace {

constexpr double kSpread = 1.6;
constexpr double kWantedAcceptance = 0.35;
constexpr double kWantedLeaps = 0.75;
// That is about one effective draw in four.
constexpr double kWantedPersistence = 0.6;
constexpr int kMostRounds = 16;
constexpr double kFewestToJudge = 40;

bool is_tier(const Plan& plan, Index factor) {
  return std::any_of(plan.begin(), plan.end(), [=](const Group& group) {
    return group.tiers_alone().contains(factor);
  });
}

// A chain starts with no group effects, which may be far from where the
// stand-in holds. That point has no probability, so leaving it is exact.
void leave_start(const Model& model, State& state,
                 SweepKernel::Scratch& scratch) {
  if (model.terms.empty()) return;
  const Values& first = state[kCoefficients + 1];
  if (std::any_of(first.begin(), first.end(), [](double x) { return x != 0; }))
    return;
  for (SweepKernel::GroupScratch& group : scratch.groups) {
    group.moves.enter(state);
    group.moves.place_effects();
  }
}

// The more often the border moves whole, the less its factors need this.
void move_lone_factors(State& state, const SweepKernel::Tuning& tuning,
                       SweepKernel::Scratch& scratch, Rng& rng) {
  for (GroupMoves& moves : scratch.lone) {
    if (rng.uniform() < square(tuning.border_acceptance)) continue;
    moves.enter(state);
    moves.move_levels(rng);
  }
}

void move_scale(State& state, const SweepKernel::Tuning& tuning,
                SweepKernel::Scratch& scratch, Rng& rng) {
  if (!scratch.scale) return;
  const double length = tuning.scale_step * (0.5 + rng.uniform());
  scratch.scale_acceptance =
      scratch.scale->move(state, rng.uniform() < 0.5 ? length : -length, rng);
}

int rounds_needed(int rounds, const Persistence& seen) {
  const double persistence = std::clamp(seen.worst(), 0.01, 0.999);
  const double needed =
      rounds * std::log(kWantedPersistence) / std::log(persistence);
  return std::min(static_cast<int>(std::ceil(needed)), kMostRounds);
}

// From the second quarter of warm-up, and again from the second half.
void adapt_rounds(const Model& model, const State& state,
                  SweepKernel::Tuning& tuning, Warmup warmup) {
  if (4 * warmup.done <= warmup.total) return;
  tuning.coefficients.add(state[kCoefficients]);
  tuning.coordinates.add(state[model.coordinates_block()]);
  if (warmup.done != warmup.total && warmup.done != warmup.total / 2) return;
  if (tuning.coordinates.count() >= kFewestToJudge) {
    tuning.border_rounds =
        rounds_needed(tuning.border_rounds, tuning.coefficients);
    tuning.coordinate_rounds =
        rounds_needed(tuning.coordinate_rounds, tuning.coordinates);
    tuning.level_rounds =
        std::max(tuning.border_rounds, tuning.coordinate_rounds);
    if (tuning.level_rounds > 1 || tuning.scale_rounds > 0)
      tuning.scale_rounds = tuning.level_rounds;
  }
  tuning.coefficients = tuning.coordinates = {};
}

}  // namespace

SweepKernel::SweepKernel(const GlmData& data, const Plan& plan) {
  const Model& model = data.model;
  for (const Group& group : plan) {
    groups_.emplace_back(model.design, data.gaussian.products, group,
                         data.kernels);
    coordinates_.push_back(model.coordinates_of(group.factors()));
  }
  for (const FamilyParameter& parameter : model.family_parameters) {
    coordinates_.back().push_back(parameter.coordinate);
  }
  for (Index f = 1; f < length(model.design.factors); ++f) {
    if (is_tier(plan, f)) continue;
    lone_.emplace_back(model.design, data.gaussian.products, Group{{f}, {}},
                       data.kernels);
  }
}

SweepKernel::Tuning SweepKernel::make_tuning(const GlmData& data) const {
  Tuning tuning;
  for (const auto& moved : coordinates_) {
    tuning.groups.push_back({1, PseudoTarget(length(moved))});
  }
  if (!data.stand_in.tuning.empty()) Archive(data.stand_in.tuning)(tuning);
  return tuning;
}

SweepKernel::Scratch SweepKernel::make_scratch(const GlmData& data) const {
  Scratch scratch;
  scratch.rows = std::make_unique<RowCache>(data);
  if (ScaleMove::applies_to(data.model))
    scratch.scale.emplace(data.model, *scratch.rows);
  for (const GaussianSystem& system : lone_)
    scratch.lone.emplace_back(data, system, *scratch.rows);
  for (Index g = 0; g < length(groups_); ++g) {
    scratch.groups.push_back(
        {{data, groups_[g], *scratch.rows},
         {coordinates_[g], data.model.coordinate_count, {kSpread}}});
  }
  return scratch;
}

void SweepKernel::step(const GlmData& data, State& state, const Tuning& tuning,
                       Scratch& scratch, Rng& rng) {
  sweep(data, state, tuning, scratch, rng);
  scratch.rows->rest();
}

// The levels move between two moves that find every row afresh. Then the rows
// need not be kept from one sweep to the next, nor be mended after the levels.
void SweepKernel::sweep(const GlmData& data, State& state, const Tuning& tuning,
                        Scratch& scratch, Rng& rng) {
  scratch.rows->refresh(state);
  leave_start(data.model, state, scratch);
  const int rounds = std::max({tuning.level_rounds, tuning.border_rounds,
                               tuning.coordinate_rounds, tuning.scale_rounds});
  for (int round = 0; round < rounds; ++round) {
    const bool levels = round < tuning.level_rounds;
    if (round < tuning.scale_rounds) move_scale(state, tuning, scratch, rng);
    if (levels) move_lone_factors(state, tuning, scratch, rng);
    for (Index g = 0; g < length(scratch.groups); ++g) {
      auto& [moves, slice, acceptance, leap_acceptance] = scratch.groups[g];
      const auto& [sine, pseudo, leap] = tuning.groups[g];
      moves.enter(state);
      if (round < tuning.border_rounds) {
        // Some long steps and some short, for a posterior that needs both.
        acceptance =
            moves.move_border(std::min(1.0, sine * (0.5 + rng.uniform())), rng);
        moves.move_loose_coefficients(rng);
      }
      if (levels && moves.is_related()) {
        leap_acceptance = moves.move_related(leap, rng);
      } else if (levels) {
        moves.move_levels(rng);
      }
      if (round >= rounds - tuning.coordinate_rounds)
        moves.move_coordinates(slice, pseudo, rng);
    }
  }
}

void SweepKernel::adapt(const GlmData& data, const State& state, Tuning& tuning,
                        Scratch& scratch, Warmup warmup) {
  const double gain = 1 / std::sqrt(static_cast<double>(warmup.done + 3));
  const auto tuned = [=](double step, double surplus) {
    return std::clamp(step * std::exp(gain * surplus), 1e-3, 2.0);
  };
  if (tuning.scale_rounds > 0)
    tuning.scale_step =
        tuned(tuning.scale_step, scratch.scale_acceptance - kWantedAcceptance);
  double least = 1;
  for (Index g = 0; g < length(scratch.groups); ++g) {
    auto& [sine, pseudo, leap] = tuning.groups[g];
    least = std::min(
        least, scratch.groups[g].acceptance * std::min(1.0, square(sine)));
    sine = tuned(sine, scratch.groups[g].acceptance - kWantedAcceptance);
    leap = tuned(leap, scratch.groups[g].leap_acceptance - kWantedLeaps);
    scratch.groups[g].slice.learn(state[data.model.coordinates_block()], pseudo,
                                  warmup);
  }
  tuning.border_acceptance += 0.05 * (least - tuning.border_acceptance);
  adapt_rounds(data.model, state, tuning, warmup);
}

}  // namespace hgibbs
