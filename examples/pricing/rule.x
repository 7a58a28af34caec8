; Prices an order: 10% off from ten items, 5% more for members, and free shipping from 50.00.
; x-lang has no decimals, so the sums are done in whole cents.
(def price (Float ->int (Float round (* 100 (Assoc get 'price arguments)))))
(def quantity (Assoc get 'quantity arguments))
(def percent (+ (if (>= quantity 10) 10 0) (if (Assoc get 'member arguments) 5 0)))

(def subtotal (* price quantity))
(def discount (/ (* subtotal percent) 100))
(def shipping (if (>= subtotal 5000) 0 490))

(list (pair 'discount (/ discount 100.0))
      (pair 'shipping (/ shipping 100.0))
      (pair 'total (/ (- (+ subtotal shipping) discount) 100.0)))
