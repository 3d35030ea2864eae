// Whoever wants to see a part run: it is told when to record, and what came of the run.
#pragma once

#include <string>

namespace scanlab::grader {

class watcher {
 public:
  virtual ~watcher() = default;

  /// Until `end`.
  [[nodiscard]] virtual bool is_wanted() const = 0;
  virtual void begin() = 0;
  virtual void end(const std::string& title, const std::string& summary,
                   const std::string& result) = 0;
};

}  // namespace scanlab::grader
