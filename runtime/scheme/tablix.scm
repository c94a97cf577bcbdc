; What makes (get-T event) and (T event low [high]) for a type of resource T.
(let ((null? null?) (car car))
  (cons (lambda (type) (lambda (event) (get type event)))
        (lambda (type)
          (lambda (event low . high)
            (if (null? high) (check type event low) (check type event low (car high)))))))
