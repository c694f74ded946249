#include "related/pedigree.h"

#include <algorithm>

namespace hgibbs {
namespace {

// Lists individuals with all their ancestors, parents first. A pedigree can be
// deeper than the call stack.
class Ancestry {
 public:
  explicit Ancestry(const Pedigree& pedigree)
      : pedigree_(pedigree), marks_(pedigree.size(), Mark::kNew) {}

  // Gives a loop, if it meets one.
  Individuals add(Index individual) {
    if (marks_[individual] == Mark::kNew) open(individual);
    while (!path_.empty()) {
      const Index parent = unlisted_parent(path_.back());
      if (parent == kUnknownParent) {
        marks_[path_.back()] = Mark::kListed;
        listed_.push_back(path_.back());
        path_.pop_back();
      } else if (marks_[parent] == Mark::kNew) {
        open(parent);
      } else {
        return {std::find(path_.begin(), path_.end(), parent), path_.end()};
      }
    }
    return {};
  }

  const Individuals& listed() const { return listed_; }

  void clear() {
    for (const Index i : listed_) marks_[i] = Mark::kNew;
    listed_.clear();
  }

 private:
  enum class Mark : char { kNew, kOnPath, kListed };

  void open(Index individual) {
    marks_[individual] = Mark::kOnPath;
    path_.push_back(individual);
  }

  Index unlisted_parent(Index child) const {
    for (const Index parent : pedigree_[child]) {
      if (parent != kUnknownParent && marks_[parent] != Mark::kListed) {
        return parent;
      }
    }
    return kUnknownParent;
  }

  const Pedigree& pedigree_;
  std::vector<Mark> marks_;
  Individuals path_;
  Individuals listed_;
};

// The relationship matrix is T D T', so a sire's column of it takes one pass up
// his ancestors and one down those of his mates (Colleau, 2002).
class Inbreeding {
 public:
  explicit Inbreeding(const Pedigree& pedigree)
      : pedigree_(pedigree),
        ancestry_(pedigree),
        inbreeding_(pedigree.size()),
        column_(pedigree.size()) {}

  double mendelian_variance(Index individual) const {
    double variance = 1;
    for (const Index parent : pedigree_[individual]) {
      if (parent != kUnknownParent) variance -= (1 + inbreeding_[parent]) / 4;
    }
    return variance;
  }

  // The sire's ancestors must have had their turn.
  void find_for_children(Index sire, const Individuals& children) {
    ancestry_.add(sire);
    const Individuals& listed = ancestry_.listed();
    column_[sire] = 1;
    for (auto i = listed.rbegin(); i != listed.rend(); ++i) {
      for (const Index parent : pedigree_[*i]) {
        if (parent != kUnknownParent) column_[parent] += column_[*i] / 2;
      }
      column_[*i] *= mendelian_variance(*i);
    }
    for (const Index child : children) ancestry_.add(pedigree_[child][0]);
    for (const Index i : listed) {
      for (const Index parent : pedigree_[i]) {
        if (parent != kUnknownParent) column_[i] += column_[parent] / 2;
      }
    }
    for (const Index child : children) {
      inbreeding_[child] = column_[pedigree_[child][0]] / 2;
    }
    for (const Index i : listed) column_[i] = 0;
    ancestry_.clear();
  }

 private:
  const Pedigree& pedigree_;
  Ancestry ancestry_;
  Values inbreeding_;
  Values column_;  // zeros, between uses
};

}  // namespace

Individuals find_loop(const Pedigree& pedigree) {
  Ancestry all(pedigree);
  for (Index i = 0; i < length(pedigree); ++i) {
    Individuals loop = all.add(i);
    if (!loop.empty()) return loop;
  }
  return {};
}

Values mendelian_variances(const Pedigree& pedigree,
                           const std::function<void()>& after_step) {
  Ancestry all(pedigree);
  std::vector<Individuals> children(pedigree.size());
  for (Index i = 0; i < length(pedigree); ++i) {
    all.add(i);
    const auto [dam, sire] = pedigree[i];
    if (dam != kUnknownParent && sire != kUnknownParent) {
      children[sire].push_back(i);
    }
  }
  Inbreeding inbreeding(pedigree);
  for (const Index sire : all.listed()) {
    if (children[sire].empty()) continue;
    inbreeding.find_for_children(sire, children[sire]);
    after_step();
  }
  Values variances(pedigree.size());
  for (Index i = 0; i < length(pedigree); ++i) {
    variances[i] = inbreeding.mendelian_variance(i);
  }
  return variances;
}

}  // namespace hgibbs
