(def total (* (Assoc get 'price arguments) (Assoc get 'quantity arguments)))
(if (Assoc get 'member arguments) (* total 0.9) total)
