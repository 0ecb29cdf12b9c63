# SPDX-License-Identifier: GPL-2.0-only
# A continuation is taken inside a call of C, and entered three more times after that call has returned.
again = nil
rounds = 0
[1].each do
  require "continuation.so"
  callcc { |here| again = here }
end
rounds += 1
again.call if rounds < 4
puts "#{rounds} rounds"
