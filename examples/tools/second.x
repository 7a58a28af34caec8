; Reserve up to five kettles, and two mugs.
(def kettles (stock "kettle"))
(list (reserve "kettle" (if (< kettles 5) kettles 5))
      (reserve "mug" 2))
