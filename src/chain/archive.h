// Moves a kernel's tuning to and from a plain vector of numbers. One function,
// transfer(), lists the fields for both directions, so the two cannot drift.
#ifndef HGIBBS_CHAIN_ARCHIVE_H
#define HGIBBS_CHAIN_ARCHIVE_H

#include <type_traits>
#include <utility>

#include "core.h"

namespace hgibbs {

class Archive {
 public:
  // An empty archive, to write to.
  Archive() = default;
  // An archive to read from.
  explicit Archive(Values saved) : values_(std::move(saved)), reading_(true) {}

  const Values& values() const { return values_; }

  // Takes numbers, vectors of anything that it takes, and any class with a
  // member transfer(Archive&).
  template <class... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

 private:
  template <class Field>
  void transfer(Field& field) {
    if constexpr (!std::is_arithmetic_v<Field>) {
      field.transfer(*this);
    } else if (reading_) {
      require(1);
      field = static_cast<Field>(values_[position_++]);
    } else {
      values_.push_back(static_cast<double>(field));
    }
  }

  template <class Element>
  void transfer(std::vector<Element>& field) {
    Index size = length(field);
    transfer(size);
    if (reading_) require(size);
    field.resize(size);
    for (Element& element : field) transfer(element);
  }

  void require(Index count) const {
    if (count < 0 || count > length(values_) - position_) {
      throw Refusal("The saved state of a chain is damaged.");
    }
  }

  Values values_;
  Index position_ = 0;
  bool reading_ = false;
};

}  // namespace hgibbs

#endif
