; Reserve up to five kettles, and two mugs.
(def held (reserve "kettle" (if (< (stock "kettle") 5) (stock "kettle") 5)))
(display held)
(reserv "mug" 2)
