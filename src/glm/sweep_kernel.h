// The kernel of a regression whose response is not Gaussian: every group's
// moves (see glm/moves.h), which share one cache of the rows. Warm-up repeats
// the moves that a model needs more of.
#ifndef HGIBBS_GLM_SWEEP_KERNEL_H
#define HGIBBS_GLM_SWEEP_KERNEL_H

#include "glm/moves.h"
#include "glm/persistence.h"
#include "glm/scale_move.h"

namespace hgibbs {

class SweepKernel {
 public:
  struct GroupTuning {
    double sine = 1;
    PseudoTarget pseudo;
    double leap = 0.4;  // the longest step of a related group's move

    void transfer(Archive& archive) { archive(sine, pseudo, leap); }
  };
  struct Tuning {
    // How many times a sweep makes each kind of move.
    int level_rounds = 1;
    int border_rounds = 1;
    int coordinate_rounds = 1;
    int scale_rounds = 0;
    double scale_step = 0.1;
    // The least chance, over the groups, that the border is drawn afresh.
    double border_acceptance = 0;
    std::vector<GroupTuning> groups;
    Persistence coefficients;
    Persistence coordinates;

    void transfer(Archive& archive) {
      archive(level_rounds, border_rounds, coordinate_rounds, scale_rounds,
              scale_step, border_acceptance, groups, coefficients, coordinates);
    }
  };
  struct GroupScratch {
    GroupMoves moves;
    QuantileSlice slice;
    double acceptance = 0;  // of the border's latest move
    double leap_acceptance = 0;
  };
  struct Scratch {
    std::unique_ptr<RowCache> rows;  // the moves point to it
    std::vector<GroupMoves> lone;
    std::vector<GroupScratch> groups;
    std::optional<ScaleMove> scale;
    double scale_acceptance = 0;
  };

  SweepKernel(const GlmData& data, const Plan& plan);

  Tuning make_tuning(const GlmData& data) const;
  Scratch make_scratch(const GlmData& data) const;
  static void step(const GlmData& data, State& state, const Tuning& tuning,
                   Scratch& scratch, Rng& rng);
  // The same, but the scratch keeps its rows.
  static void sweep(const GlmData& data, State& state, const Tuning& tuning,
                    Scratch& scratch, Rng& rng);
  static void adapt(const GlmData& data, const State& state, Tuning& tuning,
                    Scratch& scratch, Warmup warmup);

 private:
  std::vector<GaussianSystem> groups_;
  std::vector<std::vector<Index>> coordinates_;  // that each group moves
  // A factor that is nobody's tier moves level by level as a group of its own.
  std::vector<GaussianSystem> lone_;
};

}  // namespace hgibbs

#endif
