;; SPDX-License-Identifier: GPL-2.0-only
;; A continuation is taken inside a call of C, and entered three more times after that call has returned.
(let ((again #f) (rounds 0) (table (make-hash-table)))
  (hash-set! table 1 1)
  (hash-for-each-handle (lambda (handle) (call/cc (lambda (here) (set! again here)))) table)
  (set! rounds (+ rounds 1))
  (if (< rounds 4) (again #f))
  (format #t "~a rounds\n" rounds))
