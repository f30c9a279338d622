/** A Model Context Protocol client for both protocol eras. Start at {@link sextet.Client}. */
package sextet;
