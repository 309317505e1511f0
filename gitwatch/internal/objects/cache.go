package objects

const (
	cacheSize     = 8 << 20 // bytes in each generation of a cache; more buys no speed
	cacheOverhead = 100     // bytes that an object takes in a cache besides its own
)

// A cache holds the objects that were used last. When the recent generation
// is full, the older one is dropped, which is cheaper than tracking each use.
type cache[K comparable] struct {
	recent, older map[K]rawObject
	recentBytes   int
}

// get returns an object, calling load if it is not held, or ErrTooLarge if it has limit bytes or more.
func (c *cache[K]) get(key K, limit uint64, load func() (rawObject, error)) (obj rawObject, err error) {
	obj, ok := c.recent[key]
	if !ok {
		if obj, ok = c.older[key]; !ok {
			if obj, err = load(); err != nil {
				return obj, err
			}
		}
		c.add(key, obj)
	}
	if uint64(len(obj.data)) >= limit {
		return rawObject{}, ErrTooLarge
	}
	return obj, nil
}

func (c *cache[K]) add(key K, obj rawObject) {
	if c.recent == nil || c.recentBytes > cacheSize {
		c.older, c.recent, c.recentBytes = c.recent, map[K]rawObject{}, 0
	}
	c.recent[key] = obj
	c.recentBytes += cacheOverhead + len(obj.data)
}
